#pragma once

// What a study's trials really held, in words for its methods.

#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "analysis/report/value_words.hpp"

namespace dipper {

class AsShown {
 public:
  /// It looks at the trials that are analysed. The subjects must outlive it.
  explicit AsShown(std::span<const DataSet> subjects);

  [[nodiscard]] const ValueWords& words() const { return words_; }
  /// What a `show` holds: names, groups, and stimuli that are changed or written out in place.
  [[nodiscard]] std::string words_for_show(const Node& show) const;

  /// A sentence for each named stimulus that trials used.
  [[nodiscard]] std::vector<std::string> stimuli() const;
  /// A phrase for each step of a trial, with its measured duration.
  [[nodiscard]] std::vector<std::string> steps() const;

 private:
  struct Spread {
    double least = 1e300;
    double most = -1e300;
    double sum = 0;
    double count = 0;

    void add(double value);
    [[nodiscard]] std::string range(int digits) const;
  };
  struct StepSeen {
    int number = 0;  // as a Step's
    int interval = 1;
    bool until_response = false;
    bool is_stimulus = false;
    bool tone = false;
    std::set<std::string> names;  // in the timing records
    Spread fade_in;               // milliseconds
    Spread fade_out;
    Spread timeout;
    Spread frames;
    Spread milliseconds;
  };

  [[nodiscard]] std::string words_for_name(const std::string& name) const;
  [[nodiscard]] std::string words_for_changed(const Node& stimulus, std::string_view link) const;
  [[nodiscard]] std::string sentence_for(const Node& stimulus) const;
  [[nodiscard]] Node show_of(const StepSeen& step) const;
  void note_names(const Node& show);
  void note_scene(const Trial& trial);
  void note_timings(const std::vector<StepTiming>& timings);

  const Protocol& protocol_;
  ValueWords words_;
  std::set<std::string> names_;  // of the stimuli that the timeline leads to
  std::vector<StepSeen> steps_;
  std::map<std::string, std::pair<Spread, Spread>> sizes_;  // degrees wide and high
};

}  // namespace dipper
