#pragma once

#include <cstdint>
#include <filesystem>
#include <initializer_list>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "base/errors.hpp"
#include "base/time.hpp"

struct sqlite3;
struct sqlite3_stmt;

namespace stillclick {

using Bytes = std::span<const unsigned char>;

/// What a column holds: null, an integer, text or a blob. It does not own the last two.
using SqlValue = std::variant<std::monostate, int64_t, std::string_view, Bytes>;

struct LockedDatabase : MachineError {
    using MachineError::MachineError;
};

struct DamagedDatabase : MachineError {
    DamagedDatabase(const std::filesystem::path& file, std::string_view how);
};

class Database;

/// The result of a query. What is read from a row lasts until the next one.
class Rows {
public:
    Rows(const Database& database, sqlite3_stmt* statement);

    bool next();
    SqlValue value(int column) const;
    std::vector<SqlValue> values() const;
    int64_t integer(int column) const;
    /// The bytes of a text or a blob.
    std::string_view text(int column) const;
    std::string string(int column) const { return std::string(text(column)); }
    int small(int column) const { return static_cast<int>(integer(column)); }
    bool is_null(int column) const { return std::holds_alternative<std::monostate>(value(column)); }

private:
    const Database& database_;
    std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> statement_;
};

/// A connection to an SQLite file, for one thread at a time. Whatever goes wrong throws a MachineError.
class Database {
public:
    using Parameters = std::initializer_list<SqlValue>;

    /// A new file is readable by its owner alone. `patience` is how long a lock is waited for.
    Database(std::filesystem::path file, Duration patience);
    Database(const Database&) = delete;
    Database& operator=(const Database&) = delete;

    const std::filesystem::path& file() const { return file_; }
    Duration patience() const { return patience_; }
    /// The file or its folder cannot be written to, so only queries work.
    bool is_read_only() const { return read_only_; }
    /// What another connection opens it by, in the same way.
    std::string uri() const;

    /// The size of the file once all that is committed has reached it.
    int64_t bytes();

    /// Runs several statements.
    void script(const std::string& sql);
    void use_write_ahead_log();

    /// Each statement is compiled once, so one that is being read cannot be started again.
    Rows query(std::string_view sql, std::span<const SqlValue> parameters);
    Rows query(std::string_view sql, Parameters parameters = {}) { return query(sql, std::span(parameters)); }
    void execute(std::string_view sql, Parameters parameters = {}) { query(sql, parameters).next(); }
    /// Gives the id of the new row.
    int64_t insert(std::string_view sql, Parameters parameters);
    /// The first column of the first row.
    std::optional<int64_t> integer(std::string_view sql, Parameters parameters = {});

private:
    friend class Rows;
    friend class Transaction;

    void check(int result) const;
    bool wait_for_lock(int attempt);
    sqlite3_stmt* compiled(std::string_view sql);

    std::filesystem::path file_;
    Duration patience_;
    bool read_only_;
    Instant give_up_;
    std::unique_ptr<sqlite3, int (*)(sqlite3*)> connection_;
    std::map<std::string, std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)>, std::less<>> statements_;
};

/// Holds the write lock, and undoes everything unless it is committed.
class Transaction {
public:
    explicit Transaction(Database& database) : Transaction(database, "BEGIN IMMEDIATE") {}
    /// Takes no lock, and sees the file as it is at the first query, whatever others write meanwhile.
    static Transaction snapshot(Database& database) { return {database, "BEGIN"}; }
    ~Transaction();
    Transaction(const Transaction&) = delete;
    Transaction& operator=(const Transaction&) = delete;

    void commit() { database_.execute("COMMIT"); }

private:
    Transaction(Database& database, std::string_view begin) : database_(database) { database.execute(begin); }

    Database& database_;
};

}  // namespace stillclick
