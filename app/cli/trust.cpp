// The commands that check a store's chain, or change the store and keep the chain whole.

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "app/cli/store_command.hpp"
#include "base/text.hpp"
#include "evidence/report/records.hpp"
#include "evidence/report/words.hpp"
#include "evidence/store/chain.hpp"
#include "evidence/store/merge.hpp"
#include "evidence/store/prune.hpp"
#include "evidence/store/verify.hpp"

namespace stillclick {
namespace {

std::string head_line(const std::string& head) { return head.empty() ? "" : "Chain head: " + head + "\n"; }

class VerifyCommand : public StoreCommand {
public:
    Help help() const override {
        return {"verify", "Check that no record in the store was changed, removed or reordered",
                "stillclick verify --head 9f2c1a7e0b3d55c1"};
    }

    std::vector<Option> options() override {
        return with_shared(
            {{"--head", "HASH", "A head that a run printed, which must be there; may be repeated", &heads_}});
    }

    Ending run() override {
        for (std::string& head : heads_) {
            head = lowered(head);
            if (!is_hash_prefix(head)) throw UsageError("--head takes eight or more hexadecimal digits, not " + head);
        }
        const Verification found = verify_store(History(store_file()).database(), heads_);
        if (found.fault) {
            print_answer(as_json(), {{"verified", false}, {"fault", *found.fault}},
                         "not verified: " + printable(*found.fault) + "\n");
            return Ending::failed;
        }
        print_answer(as_json(),
                     {{"verified", true},
                      {"head", found.head},
                      {"versions", found.versions},
                      {"runs", found.runs},
                      {"steps", found.steps},
                      {"pictures", found.pictures}},
                     fmt::format("verified {}, {}, {} and {}\n{}", counted(found.versions, "version"),
                                 counted(found.runs, "run"), counted(found.steps, "step"),
                                 counted(found.pictures, "picture"), head_line(found.head)));
        return Ending::passed;
    }

private:
    std::vector<std::string> heads_;
};

class PruneCommand : public StoreCommand {
public:
    Help help() const override {
        return {"prune", "Remove old runs from the store, and free their space", "stillclick prune --older-than 30d"};
    }

    std::vector<Option> options() override {
        return with_shared({{"--older-than", "AGE", "Remove only runs older than this: 12h, 30d, 8w", &age_},
                            {"--keep", "N", "Keep the latest N runs of each script", &keep_},
                            {"--dry-run", "", "Only say how many would go", &rules_.dry_run}});
    }

    Ending run() override {
        if (!age_ && !keep_) throw UsageError("say which runs are to go, with --older-than AGE or --keep N");
        if (age_) rules_.older_than = parse_age(*age_);
        if (keep_) rules_.keep = parse_count("--keep", *keep_);
        History history(store_file());
        const auto [runs, freed] = prune_store(history.database(), rules_);
        const std::string head = chain_head(history.database());
        print_answer(as_json(), {{"runs", runs}, {"freed_bytes", freed}, {"dry_run", rules_.dry_run}, {"head", head}},
                     rules_.dry_run ? fmt::format("would remove {}\n", counted(runs, "run"))
                                    : fmt::format("removed {} and freed {:.2f} MB\n{}", counted(runs, "run"),
                                                  static_cast<double>(freed) / 1e6, head_line(head)));
        return Ending::passed;
    }

private:
    static std::chrono::seconds parse_age(std::string_view text) try {
        constexpr std::array<std::pair<char, std::chrono::seconds>, 5> units{
            {{'s', 1s}, {'m', 1min}, {'h', 1h}, {'d', 24h}, {'w', 7 * 24h}}};
        for (const auto& [letter, unit] : units) {
            if (text.ends_with(letter)) return parse_count("", text.substr(0, text.size() - 1)) * unit;
        }
        throw UsageError("no unit");
    } catch (const UsageError&) {
        throw UsageError(fmt::format("--older-than takes an age such as 90m, 12h, 30d or 8w, not \"{}\"", text));
    }

    std::optional<std::string> age_, keep_;
    PruneRules rules_;
};

class MergeCommand : public StoreCommand {
public:
    Help help() const override {
        return {"merge", "Join other stores, such as those of shards, into this one",
                "stillclick merge shards/*/store.db"};
    }

    std::vector<Option> options() override { return with_shared({{"STORE", "", "The stores to take from", &shards_}}); }

    Ending run() override {
        for (const std::string& shard : shards_) {
            if (!std::filesystem::is_regular_file(shard))
                throw UsageError(fmt::format("there is no store file {}", shard));
        }
        const Store made_if_missing(store_file());
        History history(store_file());
        auto merged = nlohmann::ordered_json::array();
        std::string text;
        for (const std::string& shard : shards_) {
            const auto [versions, runs, done_twice] = merge_store(history.database(), History(shard).database());
            merged.push_back({{"store", shard}, {"versions", versions}, {"runs", runs}, {"done_twice", done_twice}});
            text += fmt::format("{}: {} and {}\n", shard, counted(runs, "new run"), counted(versions, "new version"));
            for (const std::string& key : done_twice)
                text += fmt::format("  done twice, here and in another store: {}\n", printable(key));
        }
        const std::string head = chain_head(history.database());
        print_answer(as_json(), {{"merged", merged}, {"head", head}}, text + head_line(head));
        return Ending::passed;
    }

private:
    std::vector<std::string> shards_;
};

}  // namespace

std::unique_ptr<Command> verify_command() { return std::make_unique<VerifyCommand>(); }
std::unique_ptr<Command> prune_command() { return std::make_unique<PruneCommand>(); }
std::unique_ptr<Command> merge_command() { return std::make_unique<MergeCommand>(); }

}  // namespace stillclick
