#include "store/chain.hpp"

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
            SELECT uid, status, reason, message, name, micros, (SELECT hash FROM blobs WHERE id = output)
            FROM runs WHERE id = ?)",
                            {run}))
        .add(database.query("SELECT digest FROM steps WHERE run = ? ORDER BY number", {run}))
        .digest();
}

std::string chain_head(Database& database) {
    Rows head = database.query("SELECT lower(hex(link)) FROM chain ORDER BY id DESC LIMIT 1");
    return head.next() ? std::string(head.text(0)) : "";
}

int64_t extend_chain(Database& database, std::string_view kind, const Digest& subject) {
    Rows head = database.query(
        "SELECT (SELECT link FROM chain ORDER BY id DESC LIMIT 1), strftime('%Y-%m-%dT%H:%M:%fZ', 'now')");
    head.next();
    const SqlValue parent = head.value(0);
    const SqlValue time = head.value(1);
    const Digest link = Digester().add({parent, time, kind, subject}).digest();
    return database.insert("INSERT INTO chain (link, parent, time, kind, subject) VALUES (?, ?, ?, ?, ?)",
                           {link, parent, time, kind, subject});
}

}  // namespace stillclick
