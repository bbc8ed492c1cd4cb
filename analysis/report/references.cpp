#include "analysis/report/references.hpp"

#include <array>

namespace dipper {
namespace {

struct CitedWork {
  std::string_view kind;
  std::string_view in_text;
  std::string_view in_full;
};

constexpr std::array<CitedWork, 11> cited_works{{
    {"noisy_bit", "Allard & Faubert, 2008",
     "Allard, R., & Faubert, J. (2008). The noisy-bit method for digital displays. Behavior "
     "Research Methods, 40(3), 735-743."},
    {"staircase", "Levitt, 1971",
     "Levitt, H. (1971). Transformed up-down methods in psychoacoustics. Journal of the Acoustical "
     "Society of America, 49(2B), 467-477."},
    {"weighted_staircase", "Kaernbach, 1991",
     "Kaernbach, C. (1991). Simple adaptive testing with the weighted up-down method. Perception & "
     "Psychophysics, 49(3), 227-229."},
    {"quest_plus", "Watson, 2017",
     "Watson, A. B. (2017). QUEST+: A general multidimensional Bayesian adaptive psychometric "
     "method. Journal of Vision, 17(3):10."},
    {"quick_csf", "Lesmes et al., 2010",
     "Lesmes, L. A., Lu, Z.-L., Baek, J., & Albright, T. D. (2010). Bayesian adaptive estimation "
     "of the contrast sensitivity function: The quick CSF method. Journal of Vision, 10(3):17."},
    {"psychometric", "Sch\u00fctt et al., 2016",
     "Sch\u00fctt, H. H., Harmeling, S., Macke, J. H., & Wichmann, F. A. (2016). Painfree and "
     "accurate Bayesian estimation of psychometric functions for (potentially) overdispersed data. "
     "Vision Research, 122, 105-123."},
    {"classification_image", "Michel & Jacobs, 2008",
     "Michel, M. M., & Jacobs, R. A. (2008). Learning optimal integration of arbitrary features in "
     "a perceptual discrimination task. Journal of Vision, 8(2):3."},
    {"firth", "Firth, 1993",
     "Firth, D. (1993). Bias reduction of maximum likelihood estimates. Biometrika, 80(1), 27-38."},
    {"double_pass", "Burgess & Colborne, 1988",
     "Burgess, A. E., & Colborne, B. (1988). Visual signal detection. IV. Observer inconsistency. "
     "Journal of the Optical Society of America A, 5, 617-627."},
    {"equivalent_noise", "Pelli & Farell, 1999",
     "Pelli, D. G., & Farell, B. (1999). Why use noise? Journal of the Optical Society of America "
     "A, 16(3), 647-653."},
    {"early_late_noise", "Malo et al., 2025",
     "Malo, J., Esteve-Taboada, J. J., Aguilar, G., Maertens, M., & Wichmann, F. A. (2025). "
     "Estimating the contribution of early and late noise in vision from psychophysical data. "
     "Journal of Vision."},
}};

}  // namespace

std::string References::cite(std::string_view kind) {
  for (const CitedWork& work : cited_works) {
    if (work.kind != kind) continue;
    cited_.emplace(work.in_full);
    return " (" + std::string(work.in_text) + ")";
  }
  return "";
}

}  // namespace dipper
