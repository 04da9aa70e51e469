#include "evidence/store/chain.hpp"

#include <algorithm>

namespace stillclick {

Digest version_digest(std::string_view script, std::string_view hash) {
    return Digester().add({script, hash}).digest();
}

Digest step_digest(Database& database, int64_t run, int64_t number) {
    return Digester()
        .add(database.query(R"(
            SELECT (SELECT uid FROM runs WHERE id = run), number, line, action, description, status, reason, sent,
                   reobserved, micros, x, y, (SELECT hash FROM blobs WHERE id = detail), log_micros
            FROM steps WHERE run = ? AND number = ?)",
                            {run, number}))
        .add(database.query(R"(
            SELECT moment, depth, x, y, width, height, (SELECT hash FROM pictures WHERE id = picture)
            FROM panes WHERE run = ? AND step = ? ORDER BY moment, depth)",
                            {run, number}))
        .digest();
}

Digest beginning_digest(std::string_view uid, const Digest& version) { return Digester().add({uid, version}).digest(); }

Digest ending_digest(Database& database, int64_t run) {
    return Digester()
        .add(database.query(R"(
            SELECT uid, status, reason, message, name, row, micros, (SELECT hash FROM blobs WHERE id = output)
            FROM runs WHERE id = ?)",
                            {run}))
        .add(database.query("SELECT digest FROM steps WHERE run = ? ORDER BY number", {run}))
        .digest();
}

Digest pruning_digest(Database& database, int64_t pruning) {
    return Digester()
        .add(database.query("SELECT link FROM pruned JOIN chain ON id = entry WHERE pruning = ? ORDER BY link",
                            {pruning}))
        .digest();
}

Digest link_digest(const SqlValue& parent, const SqlValue& time, const SqlValue& kind, const SqlValue& subject) {
    return Digester().add({parent, time, kind, subject}).digest();
}

Link last_link(Database& database) {
    Rows head = database.query("SELECT link FROM chain ORDER BY id DESC LIMIT 1");
    if (!head.next()) return std::nullopt;
    Digest link{};
    std::ranges::copy(head.text(0).substr(0, link.size()), link.begin());
    return link;
}

std::string chain_head(Database& database) {
    const Link head = last_link(database);
    return head ? hexadecimal(*head) : "";
}

int64_t extend_chain(Database& database, std::string_view kind, const Digest& subject) {
    return extend_chain(database, kind, subject, last_link(database));
}

int64_t extend_chain(Database& database, std::string_view kind, const Digest& subject, const Link& after) {
    Rows now = database.query("SELECT strftime('%Y-%m-%dT%H:%M:%fZ', 'now')");
    now.next();
    const SqlValue parent = after ? SqlValue(*after) : SqlValue();
    const SqlValue time = now.value(0);
    return database.insert("INSERT INTO chain (link, parent, time, kind, subject) VALUES (?, ?, ?, ?, ?)",
                           {link_digest(parent, time, kind, subject), parent, time, kind, subject});
}

}  // namespace stillclick
