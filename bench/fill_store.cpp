// Fills a store for bench/audit.py: fill_store STORE SCRIPTS RUNS STEPS.
// Each step changes a row of a large window. Only the first run has screenshots, which would take minutes to compare.

#include <fmt/core.h>

#include <iostream>
#include <opencv2/imgproc.hpp>

#include "evidence/store/store.hpp"
#include "schema/files.hpp"

namespace stillclick {
namespace {

const Rect ledger_window(40, 30, 1280, 800);

Rect ledger_row(int step) { return {20, 40 + step % 30 * 25, 420, 24}; }

std::vector<Screenshot> ledger_frames(int steps) {
    std::vector<Screenshot> frames;
    Image window(ledger_window.size(), CV_8UC4, cv::Scalar(250, 250, 250, 255));
    for (int step = 0; step <= steps; ++step) {
        window = window.clone();
        window(ledger_row(step)).setTo(cv::Scalar(240, 236, 232, 255));
        cv::putText(window, fmt::format("Invoice {} was paid, {} in all", step, step * 7919),
                    ledger_row(step).tl() + Point(4, 17), cv::FONT_HERSHEY_SIMPLEX, 0.55, {30, 30, 30, 255}, 1,
                    cv::LINE_AA);
        frames.push_back({{{ledger_window, window}}});
    }
    return frames;
}

StepResult paying_step(int index, const std::string& screenshot) {
    const std::string target = fmt::format("Pay near Invoice {}", index);
    const Rect box = ledger_row(index) + ledger_window.tl();
    return {.line = 3 + 2 * index,
            .action = "click",
            .description = "click " + target,
            .screenshot = screenshot,
            .status = Status::passed,
            .sent = true,
            .reobserved = index % 4 == 1,
            .took = 12ms,
            .guards = {{Guard::account, true, "account-A", "account-A", "pixels"},
                       {Guard::revision, true, "screenshot " + screenshot, "revision 2", "pixels"},
                       {Guard::region, true, target, target, "pixels"},
                       {Guard::window, true, "Ledger", "Ledger", "title"}},
            .log = {{1ms, "found " + target}, {2ms, "sent the click"}},
            .window = ledger_window,
            .target = box,
            .point = centre(box)};
}

void fill_store(const std::filesystem::path& file, int scripts, int runs, int steps) {
    const std::vector<Screenshot> frames = ledger_frames(steps);
    std::string text = "format: 1\nsteps:\n";
    Files files;
    std::vector<StepResult> results;
    for (int index = 0; index < steps; ++index) {
        const Image& window = frames[index].panes[0].pixels;
        const std::string name = picture_name(window);
        text += fmt::format("  - click: {{text: Pay, near: Invoice {}}}\n    screenshot: '{}'\n", index, name);
        files[screenshot_file(name)] = encode_png(window);
        results.push_back(paying_step(index, name));
    }
    const Store store(file);
    const Screenshot none;
    std::vector<Version> versions(scripts);
    for (int run = 0; run < runs; ++run) {
        if (run < scripts)
            versions[run] = store.add_version(file.parent_path() / fmt::format("flow{}.yaml", run), text, files);
        const auto journal = store.begin_run(versions[run % scripts]);
        for (int index = 0; index < steps; ++index) {
            journal->step_began(results[index]);
            journal->step_ended(results[index], run == 0 ? frames[index] : none, run == 0 ? frames[index + 1] : none);
        }
        journal->end({.status = run % 17 == 16 ? Status::failed : Status::passed, .took = steps * 12ms});
    }
}

}  // namespace
}  // namespace stillclick

int main(int argc, char** argv) try {
    if (argc != 5) throw std::invalid_argument("usage: fill_store STORE SCRIPTS RUNS STEPS");
    stillclick::fill_store(argv[1], std::stoi(argv[2]), std::stoi(argv[3]), std::stoi(argv[4]));
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
