#pragma once

#include "tests/analysis/noise/noise_study.hpp"
