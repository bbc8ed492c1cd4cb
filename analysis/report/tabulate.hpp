#pragma once

#include <span>
#include <string>
#include <vector>

#include "analysis/report/prose.hpp"
#include "analysis/result.hpp"

namespace dipper {

/// Cells for a person to read. The first row is the header.
using TextTable = std::vector<std::vector<std::string>>;

/// Runs of results that have the same analysis, subject, source and design.
std::vector<std::span<const Result>> sections_of(std::span<const Result> results);

/// "subject 007 (pilot, design 3fa2)" or "all subjects (human)". Empty for a file's result.
std::string origin_of(const Result& result);

/// A row for each result, and a column for each of its group's names and single numbers.
TextTable estimates_table(std::span<const Result> section);
/// A row for each item of one result's lists, such as its weights. Empty if it has none.
TextTable lists_table(const Result& result);

/// A table of one row as two columns, which read better than a very wide row.
TextTable upright(const TextTable& table, std::vector<std::string> header = {});

std::vector<std::string> findings_of(std::span<const Result> results);
std::vector<Figure> figures_of(std::span<const Result> results);

/// Each different warning once, after the groups that it concerns, unless it concerns them all.
std::vector<std::string> warnings_of(std::span<const Result> section);

}  // namespace dipper
