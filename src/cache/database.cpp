#include "database.hpp"

#include <sqlite3.h>

#include <utility>

#include "nvcc_guard/cache/index.hpp"

namespace nvcc_guard::cache {
namespace {

void check(sqlite3* connection, int code) {
  if (code == SQLITE_OK) return;
  // Our statements are fixed, so a plain error means that the schema is not the one we made.
  const bool corrupt = code == SQLITE_CORRUPT || code == SQLITE_NOTADB || code == SQLITE_ERROR ||
                       code == SQLITE_CONSTRAINT;
  throw IndexError(sqlite3_errmsg(connection), corrupt);
}

void check(sqlite3_stmt* statement, int code) { check(sqlite3_db_handle(statement), code); }

}  // namespace

Rows::Rows(Rows&& other) noexcept
    : statement_(std::exchange(other.statement_, nullptr)), bound_(other.bound_) {}

Rows::~Rows() { sqlite3_reset(statement_); }

void Rows::bind(std::int64_t value) {
  check(statement_, sqlite3_bind_int64(statement_, ++bound_, value));
}

void Rows::bind(std::string_view text) {
  check(statement_, sqlite3_bind_text64(statement_, ++bound_, text.empty() ? "" : text.data(),
                                        text.size(), SQLITE_TRANSIENT, SQLITE_UTF8));
}

void Rows::bind(Bytes bytes) {
  check(statement_,
        sqlite3_bind_blob64(statement_, ++bound_, bytes.data.empty() ? "" : bytes.data.data(),
                            bytes.data.size(), SQLITE_TRANSIENT));
}

bool Rows::next() {
  const int code = sqlite3_step(statement_);
  if (code != SQLITE_ROW && code != SQLITE_DONE) check(statement_, code);
  return code == SQLITE_ROW;
}

std::int64_t Rows::integer(int column) const { return sqlite3_column_int64(statement_, column); }

std::string Rows::text(int column) const {
  const auto* data = static_cast<const char*>(sqlite3_column_blob(statement_, column));
  if (data == nullptr) return "";
  return {data, static_cast<std::size_t>(sqlite3_column_bytes(statement_, column))};
}

std::size_t Rows::bytes() const {
  std::size_t total = 0;
  for (int column = 0; column < sqlite3_column_count(statement_); ++column)
    total += static_cast<std::size_t>(sqlite3_column_bytes(statement_, column));
  return total;
}

Database::Database(const std::string& path) : connection_(nullptr, sqlite3_close_v2) {
  sqlite3* opened = nullptr;
  const int code = sqlite3_open(path.c_str(), &opened);
  connection_.reset(opened);
  check(opened, code);
}

void Database::run_script(const std::string& sql) {
  check(connection_.get(), sqlite3_exec(connection_.get(), sql.c_str(), nullptr, nullptr, nullptr));
}

sqlite3_stmt* Database::prepared(const char* sql) {
  if (const auto found = statements_.find(sql); found != statements_.end())
    return found->second.get();
  sqlite3_stmt* statement = nullptr;
  check(connection_.get(), sqlite3_prepare_v2(connection_.get(), sql, -1, &statement, nullptr));
  statements_.try_emplace(sql, statement, sqlite3_finalize);
  return statement;
}

void Database::roll_back() {
  sqlite3_exec(connection_.get(), "ROLLBACK", nullptr, nullptr, nullptr);
}

}  // namespace nvcc_guard::cache
