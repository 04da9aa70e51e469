#include "evidence/store/database.hpp"

#include <fmt/core.h>
#include <sqlite3.h>

#include <system_error>

#include "base/files.hpp"
#include "base/overloaded.hpp"

namespace stillclick {
namespace {

int bind_value(sqlite3_stmt* statement, int index, const SqlValue& value) {
    // SQLite takes the null pointer of an empty view for NULL.
    return std::visit(Overloaded{
                          [&](std::monostate) { return sqlite3_bind_null(statement, index); },
                          [&](int64_t number) { return sqlite3_bind_int64(statement, index, number); },
                          [&](std::string_view text) {
                              return sqlite3_bind_text64(statement, index, text.empty() ? "" : text.data(), text.size(),
                                                         SQLITE_TRANSIENT, SQLITE_UTF8);
                          },
                          [&](Bytes bytes) {
                              return bytes.empty() ? sqlite3_bind_zeroblob(statement, index, 0)
                                                   : sqlite3_bind_blob64(statement, index, bytes.data(), bytes.size(),
                                                                         SQLITE_TRANSIENT);
                          },
                      },
                      value);
}

bool may_write(const std::filesystem::path& path) {
    sqlite3_vfs* const system = sqlite3_vfs_find(nullptr);
    int allowed = 0;
    system->xAccess(system, path.string().c_str(), SQLITE_ACCESS_READWRITE, &allowed);
    return allowed != 0;
}

bool can_only_be_read(const std::filesystem::path& file) try {
    std::error_code ignored;
    if (!is_regular_file(file, ignored)) return false;
    if (!may_write(file)) return true;
    // On Windows a folder that is marked read-only still takes files.
    if (!may_write(absolute(file).parent_path())) check_writable(file);
    return false;
} catch (const MachineError&) {
    return true;
}

/// SQLite gives its -wal and -shm files the permissions of the database.
void make_private_if_new(const std::filesystem::path& file) {
    using std::filesystem::perms;
    std::error_code error;
    if (file_size(file, error) == 0) permissions(file, perms::owner_read | perms::owner_write, error);
    if (error) throw MachineError(fmt::format("cannot keep the store {} private: {}", file.string(), error.message()));
}

}  // namespace

DamagedDatabase::DamagedDatabase(const std::filesystem::path& file, std::string_view how)
    : MachineError(fmt::format("the store {} is damaged ({}); move it aside, or name another with --store",
                               file.string(), how)) {}

Rows::Rows(const Database& database, sqlite3_stmt* statement)
    : database_(database), statement_(statement, sqlite3_reset) {}

bool Rows::next() {
    const int result = sqlite3_step(statement_.get());
    database_.check(result);
    return result == SQLITE_ROW;
}

SqlValue Rows::value(int column) const {
    switch (sqlite3_column_type(statement_.get(), column)) {
        case SQLITE_NULL:
            return {};
        case SQLITE_INTEGER:
            return integer(column);
        case SQLITE_BLOB: {
            const std::string_view bytes = text(column);
            return Bytes(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
        }
        default:
            return text(column);
    }
}

std::vector<SqlValue> Rows::values() const {
    std::vector<SqlValue> row(sqlite3_column_count(statement_.get()));
    for (int column = 0; SqlValue & each : row) each = value(column++);
    return row;
}

int64_t Rows::integer(int column) const { return sqlite3_column_int64(statement_.get(), column); }

std::string_view Rows::text(int column) const {
    const auto* data = static_cast<const char*>(sqlite3_column_blob(statement_.get(), column));
    return {data, static_cast<size_t>(sqlite3_column_bytes(statement_.get(), column))};
}

Database::Database(std::filesystem::path file, Duration patience)
    : file_(std::move(file)),
      patience_(patience),
      read_only_(can_only_be_read(file_)),
      connection_(nullptr, sqlite3_close) {
    sqlite3* connection = nullptr;
    const int result =
        sqlite3_open_v2(uri().c_str(), &connection,
                        SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX | SQLITE_OPEN_URI, nullptr);
    connection_.reset(connection);
    check(result);
    if (!read_only_) make_private_if_new(file_);
    const auto handler = [](void* self, int attempt) -> int {
        return static_cast<Database*>(self)->wait_for_lock(attempt);
    };
    sqlite3_busy_handler(connection, handler, this);
}

std::string Database::uri() const {
    const std::string path = absolute(file_).generic_string();
    std::string text = path.starts_with('/') ? "file://" : "file:///";
    for (const char byte : path)
        text += std::string_view("%?#").find(byte) == std::string_view::npos ? std::string(1, byte)
                                                                             : fmt::format("%{:02X}", int{byte});
    if (!read_only_) return text;
    // A reader of a write-ahead log makes files beside it. Where there is no log, it can do without them.
    std::error_code ignored;
    return text + (exists(std::filesystem::path(file_).concat("-wal"), ignored) ? "?mode=ro" : "?mode=ro&immutable=1");
}

// File locks give no notice when they are freed. SQLite's own handler backs off to 100 ms, which lets newcomers
// starve the writer that has waited longest.
bool Database::wait_for_lock(int attempt) {
    const Instant now = std::chrono::steady_clock::now();
    if (attempt == 0) give_up_ = now + patience_;
    if (now >= give_up_) return false;
    sqlite3_sleep(1);
    return true;
}

void Database::check(int result) const {
    if (result == SQLITE_OK || result == SQLITE_ROW || result == SQLITE_DONE) return;
    std::string cause = sqlite3_errmsg(connection_.get());
    switch (result) {
        case SQLITE_BUSY:
            throw LockedDatabase(fmt::format("the store {} is locked by another program (waited {:g} s)",
                                             file_.string(), milliseconds(patience_) / 1000));
        case SQLITE_CORRUPT:
        case SQLITE_NOTADB:
            throw DamagedDatabase(file_, cause);
        case SQLITE_FULL:
            cause = "the disk is full";
            break;
        case SQLITE_READONLY:
            cause = "it is read-only; name another with --store";
            break;
        case SQLITE_IOERR:
        case SQLITE_CANTOPEN:
            if (const int number = sqlite3_system_errno(connection_.get())) {
                cause += ": " + std::system_category().message(number);
            }
            if (result == SQLITE_CANTOPEN) cause += "; name another with --store";
            break;
        default:
            break;
    }
    throw MachineError(fmt::format("cannot use the store {}: {}", file_.string(), cause));
}

int64_t Database::bytes() {
    return integer("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size").value();
}

void Database::script(const std::string& sql) {
    check(sqlite3_exec(connection_.get(), sql.c_str(), nullptr, nullptr, nullptr));
}

// This statement upgrades a read lock, and there SQLite gives up without asking the busy handler.
void Database::use_write_ahead_log() {
    const Instant deadline = std::chrono::steady_clock::now() + patience_;
    int result = SQLITE_OK;
    do {
        result = sqlite3_exec(connection_.get(), "PRAGMA journal_mode = WAL", nullptr, nullptr, nullptr);
    } while (result == SQLITE_BUSY && std::chrono::steady_clock::now() < deadline && wait_for_lock(0));
    check(result);
}

sqlite3_stmt* Database::compiled(std::string_view sql) {
    if (const auto known = statements_.find(sql); known != statements_.end()) return known->second.get();
    sqlite3_stmt* statement = nullptr;
    check(sqlite3_prepare_v2(connection_.get(), sql.data(), static_cast<int>(sql.size()), &statement, nullptr));
    statements_.try_emplace(std::string(sql), statement, sqlite3_finalize);
    return statement;
}

Rows Database::query(std::string_view sql, std::span<const SqlValue> parameters) {
    sqlite3_stmt* statement = compiled(sql);
    for (int index = 1; const SqlValue& value : parameters) check(bind_value(statement, index++, value));
    return {*this, statement};
}

int64_t Database::insert(std::string_view sql, Parameters parameters) {
    execute(sql, parameters);
    return sqlite3_last_insert_rowid(connection_.get());
}

std::optional<int64_t> Database::integer(std::string_view sql, Parameters parameters) {
    Rows rows = query(sql, parameters);
    return rows.next() ? std::optional(rows.integer(0)) : std::nullopt;
}

Transaction::~Transaction() {
    sqlite3* connection = database_.connection_.get();
    if (sqlite3_get_autocommit(connection) == 0) sqlite3_exec(connection, "ROLLBACK", nullptr, nullptr, nullptr);
}

}  // namespace stillclick
