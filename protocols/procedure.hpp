#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/kinds.hpp"
#include "core/random.hpp"

namespace dipper {

struct Protocol;

/// What a procedure learns from a trial.
struct Answer {
  int session = 1;
  int condition = 0;  ///< from 0
  double level = 0;   ///< as really shown; 0 if the procedure varies nothing
  /// Whether it was correct, or was the response that the procedure counts. Empty if the trial says
  /// nothing about its level: it was not answered, or is left out, or its target was absent.
  std::optional<bool> success;
};

/// One condition's way through a procedure. It keeps no saved state: a resumed session starts a
/// new track and tells it the outcomes again.
class Track {
 public:
  virtual ~Track() = default;
  /// The most trials that may still come; 0 once it has ended.
  [[nodiscard]] virtual int remaining() const = 0;
  /// How many it expects to come, which is fewer if it may stop early.
  [[nodiscard]] virtual int likely_remaining() const { return remaining(); }
  /// The next trial's level. Empty if the procedure varies nothing.
  [[nodiscard]] virtual std::optional<Measure> level() const = 0;
  /// Moves on by one trial.
  virtual void tell(const Answer& answer) = 0;
};

/// Chooses each trial's condition and level from the outcomes in all conditions. Like a track, it
/// is resumed by telling it the outcomes again, and it is not asked to choose meanwhile.
class Chooser {
 public:
  struct Choice {
    int condition = 0;  ///< from 0
    Measure level;
  };

  virtual ~Chooser() = default;
  /// The next trial, from among the conditions that may share the block.
  virtual Choice choose(const std::vector<int>& conditions) = 0;
  /// It is told only of answers that have a `success`.
  virtual void tell(const Answer& answer) = 0;
  /// Whether it has learnt enough before the trials have run out.
  [[nodiscard]] virtual bool ended() const { return false; }
  /// How many trials it expects to use, of the `most` that may still come.
  [[nodiscard]] virtual int likely_remaining(int most) const { return most; }
};

/// What a track or a chooser starts from.
struct Outset {
  const Protocol& protocol;
  int session = 1;
  Key key;
  /// If the procedure looks back: the answers of earlier sessions that have a `success`, in order.
  /// A track is given those of its own condition.
  std::vector<Answer> earlier;
};

/// How the levels of one condition are chosen.
class Procedure {
 public:
  struct Traits {
    bool adaptive = false;      ///< levels depend on the answers, and so cluster
    bool logarithmic = false;   ///< it steps in ratios
    bool decreasing = false;    ///< successes grow rarer as the level rises
    bool aims_at_half = false;  ///< it seeks 50% successes
    bool ends_early = false;    ///< it may stop before trials() are done
    bool looks_back = false;    ///< it starts from the subject's earlier sessions
    bool uses_chooser = false;  ///< its tracks only count trials, and a Chooser picks them
    std::string response;       ///< the one that counts as a success; empty for any correct one
  };

  virtual ~Procedure() = default;
  /// The most trials in one pass.
  [[nodiscard]] virtual int trials() const = 0;
  /// The levels that `check` must build, in rising order. Empty if the procedure varies nothing.
  [[nodiscard]] virtual std::vector<Measure> levels() const = 0;
  [[nodiscard]] virtual Traits traits() const { return {}; }
  /// For a paper's methods: a sentence on its rule or model, defaults included. It may be empty.
  [[nodiscard]] virtual std::string in_words() const { return ""; }
  [[nodiscard]] virtual std::unique_ptr<Track> start(const Outset& outset) const = 0;
  /// Asked of the first condition's procedure. The default is the protocol's `start_chooser`.
  [[nodiscard]] virtual std::unique_ptr<Chooser> start_chooser(const Outset& outset) const;
  /// This procedure with what only the whole protocol can tell it, such as the levels that the
  /// station can show. Null if it needs nothing.
  [[nodiscard]] virtual std::shared_ptr<const Procedure> settled(const Protocol& /*protocol*/,
                                                                 int /*condition*/,
                                                                 Mistakes& /*mistakes*/) const {
    return nullptr;
  }
};

/// Whether it seeks a point of subjective equality: it counts a named response, or seeks the level
/// at which a target is chosen as often as its one foil.
bool seeks_match(const Protocol& protocol, const Procedure::Traits& traits);

/// The last step in reading a protocol: it replaces each procedure by its settled() form, and
/// reports a procedure that does not suit the task or the sessions.
void settle_procedures(Protocol& protocol, Mistakes& mistakes);

/// A track that shows each of `levels` equally often, in random order. With none, it only counts.
std::unique_ptr<Track> constant_track(std::vector<Measure> levels, int trials, Key key);

inline constexpr int most_trials_a_pass = 1'000'000;

using ProcedureKind = Kind<std::shared_ptr<const Procedure>>;
const std::vector<ProcedureKind>& procedure_kinds();

/// The fields that every procedure has: what it varies, and how its conditions are arranged.
struct Arrangement {
  std::string vary;
  int block = 0;  ///< trials; 0 for no limit
  /// Conditions that differ in these names never share a block. "condition" stands for all names.
  std::vector<std::string> blocked_by;
  bool counterbalance = false;
  bool double_pass = false;

  bool operator==(const Arrangement&) const = default;
};
Arrangement read_arrangement(Fields& fields);

}  // namespace dipper
