#include "evidence/store/versions.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "evidence/store/blobs.hpp"
#include "evidence/store/chain.hpp"

namespace stillclick {
namespace {

bool is_version_number(std::string_view text) {
    return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
}

using FileDigests = std::map<std::string, Digest>;

std::string content_hash(std::string_view text, const FileDigests& files) {
    Digester content;
    content.add({text});
    for (const auto& [name, digest] : files) content.add({name, digest});
    return hexadecimal(content.digest());
}

/// The scripts that a name stands for, with or without their extension.
std::set<std::string> scripts_named(Database& store, const std::string& name, const std::string& here) {
    std::set<std::string> exact;
    std::set<std::string> by_ending;
    for (Rows row = store.query("SELECT DISTINCT script FROM versions"); row.next();) {
        const std::string script(row.text(0));
        for (const auto& spelling : {script, std::filesystem::path(script).replace_extension().generic_string()}) {
            if (spelling == here) exact.insert(script);
            if (name.empty() || ("/" + spelling).ends_with("/" + name)) by_ending.insert(script);
        }
    }
    return exact.empty() ? by_ending : exact;
}

}  // namespace

std::string find_script(Database& store, const std::string& name, const std::string& here) {
    const std::set<std::string> scripts = scripts_named(store, name, here);
    if (scripts.empty()) throw UsageError(fmt::format("the store {} has no script {}", store.file().string(), name));
    if (scripts.size() > 1) {
        throw UsageError(fmt::format("{} could be {}; give its path", name, fmt::join(scripts, " or ")));
    }
    return *scripts.begin();
}

Version find_version(Database& store, const VersionReference& reference, const std::string& here) {
    const auto& [name, wanted] = reference;
    const bool by_hash = is_hash_prefix(wanted);
    const auto scripts = by_hash ? scripts_named(store, name, here) : std::set{find_script(store, name, here)};

    std::map<std::string, Version> found;  // by hash: copies of one content are as good as each other
    int latest = 0;
    for (const std::string& script : scripts) {
        for (Rows row = store.query("SELECT number, hash FROM versions WHERE script = ?", {script}); row.next();) {
            const Version version{script, static_cast<int>(row.integer(0)), std::string(row.text(1))};
            latest = std::max(latest, version.number);
            if (by_hash ? version.hash.starts_with(wanted) : std::to_string(version.number) == wanted) {
                found.try_emplace(version.hash, version);
            }
        }
    }
    if (found.size() == 1) return found.begin()->second;
    if (found.size() > 1) throw UsageError(fmt::format("several hashes begin with {}; give more digits", wanted));
    if (by_hash) throw UsageError(fmt::format("the store {} has no version {}", store.file().string(), wanted));
    throw UsageError(fmt::format("{} has no version {}; its latest is {}", *scripts.begin(), wanted, latest));
}

std::optional<VersionReference> VersionReference::parse(std::string_view text) {
    if (is_hash_prefix(text)) return VersionReference{"", std::string(text)};
    const size_t at = text.rfind('@');
    if (at == 0 || at == std::string_view::npos) return std::nullopt;
    const std::string_view version = text.substr(at + 1);
    if (!is_version_number(version) && !is_hash_prefix(version)) return std::nullopt;
    return VersionReference{std::string(text.substr(0, at)), std::string(version)};
}

Version save_version(Database& store, const std::string& script, std::string_view text,
                     const std::set<std::string>& names, const Pictures& pictures) {
    FileDigests files;
    for (const std::string& name : names) {
        if (const auto bytes = pictures.read(name)) files[name] = sha256(*bytes);
    }
    const std::string hash = content_hash(text, files);
    const auto known = [&] {
        return store.integer("SELECT number FROM versions WHERE hash = ? AND script = ?", {hash, script});
    };
    if (const auto number = known()) return {script, static_cast<int>(*number), hash};

    Transaction transaction(store);
    if (!known()) {  // another process may have been quicker
        const int64_t id =
            store.insert(R"(
            INSERT INTO versions (script, number, hash, added, text)
            SELECT ?1, coalesce(max(number), 0) + 1, ?2, ?3, ?4 FROM versions WHERE script = ?1)",
                         {script, hash, extend_chain(store, "version", version_digest(script, hash)), text});
        for (const auto& [name, digest] : files) {
            const auto known_blob = find_blob(store, digest);
            const int64_t blob = known_blob ? *known_blob : save_blob(store, pictures.read(name).value_or(""));
            if (find_blob(store, digest) != blob) throw UsageError(name + " was changed while it was being read");
            store.execute("INSERT INTO files VALUES (?, ?, ?)", {id, name, blob});
        }
    }
    const int number = static_cast<int>(known().value());
    transaction.commit();
    return {script, number, hash};
}

VersionIndex index_version(Database& store, const Version& version) {
    Rows row =
        store.query("SELECT id, text FROM versions WHERE hash = ? AND script = ?", {version.hash, version.script});
    row.next();
    VersionIndex index{row.string(1)};
    FileDigests digests;
    Rows file =
        store.query("SELECT name, content, (SELECT hash FROM blobs WHERE id = content) FROM files WHERE version = ?",
                    {row.integer(0)});
    while (file.next()) {
        index.blobs[file.string(0)] = file.integer(1);
        Digest& digest = digests[file.string(0)];
        std::ranges::copy(file.text(2).substr(0, digest.size()), digest.begin());
    }
    if (content_hash(index.text, digests) != version.hash) {
        throw DamagedDatabase(store.file(),
                              fmt::format("{}@{} does not match its hash", version.script, version.number));
    }
    return index;
}

VersionContent load_version(Database& store, const Version& version) {
    VersionIndex index = index_version(store, version);
    VersionContent content{version, std::move(index.text)};
    for (const auto& [name, blob] : index.blobs) content.files[name] = load_blob(store, blob);
    return content;
}

}  // namespace stillclick
