#include "tests/support/study.hpp"

#include "app/simulation.hpp"
#include "db/sqlite.hpp"
#include "tests/support/folder.hpp"

namespace dipper {

CheckedProtocol protocol_from(const std::string& yaml, const Station& station) {
  const Folder folder;
  folder.write("study.yaml", yaml);
  return load_protocol(folder.path("study.yaml"), {}, station);
}

DataSet simulated_data(const CheckedProtocol& checked, const std::string& observer, int sessions,
                       int seed) {
  return simulate_subject(checked.protocol, read_observer_spec(observer),
                          {.subject = "model", .source = DataSource::simulated, .seed = seed},
                          sessions);
}

std::string complaint_of(const std::function<void()>& work) {
  try {
    work();
  } catch (const BadInput& bad) {
    return bad.what();
  }
  return "";
}

std::vector<std::string> sql_rows(const std::string& path, const std::string& sql) {
  const Database database(path, false);
  database.wait_for_locks(10'000);
  std::vector<std::string> rows;
  for (Statement row = database.prepare(sql); row.next();) {
    std::string& text = rows.emplace_back();
    for (int i = 0; i < row.columns(); ++i) text += (i > 0 ? "|" : "") + row.text(i);
  }
  return rows;
}

}  // namespace dipper
