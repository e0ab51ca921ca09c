// The little of sqlite's C API that the index needs.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "nvcc_guard/base/digest.hpp"

struct sqlite3;
struct sqlite3_stmt;

namespace nvcc_guard::cache {

struct Bytes {
  std::string_view data;
};

// The rows of one run of a statement. Every failure throws IndexError.
class Rows {
 public:
  explicit Rows(sqlite3_stmt* statement) : statement_(statement) {}
  Rows(Rows&& other) noexcept;
  Rows& operator=(Rows&&) = delete;
  ~Rows();

  void bind(std::int64_t value);
  void bind(std::string_view text);
  void bind(Bytes bytes);
  void bind(const base::Digest& digest) { bind(Bytes{digest.view()}); }

  bool next();
  std::int64_t integer(int column) const;
  std::string text(int column) const;
  // Of all the columns of this row.
  std::size_t bytes() const;
  base::Digest digest(int column) const { return base::Digest::from_bytes(text(column)); }

 private:
  sqlite3_stmt* statement_;
  int bound_ = 0;
};

class Database {
 public:
  explicit Database(const std::string& path);

  void run_script(const std::string& sql);

  // `sql` must be a literal: statements are prepared once and found again by its address.
  template <class... Values>
  Rows query(const char* sql, const Values&... values) {
    Rows rows(prepared(sql));
    (rows.bind(values), ...);
    return rows;
  }

  template <class... Values>
  void run(const char* sql, const Values&... values) {
    query(sql, values...).next();
  }

  template <class Work>
  void in_transaction(const Work& work) {
    run("BEGIN");
    try {
      work();
      run("COMMIT");
    } catch (...) {
      roll_back();
      throw;
    }
  }

 private:
  sqlite3_stmt* prepared(const char* sql);
  void roll_back();

  std::unique_ptr<sqlite3, int (*)(sqlite3*)> connection_;
  std::map<const char*, std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)>> statements_;
};

}  // namespace nvcc_guard::cache
