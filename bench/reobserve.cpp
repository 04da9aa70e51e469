// Times finding a target again in a window of 1080p and of 4K, beside grey cv::matchTemplate on the same pixels.

#include <fmt/core.h>

#include <opencv2/imgproc.hpp>

#include "perception/locator/describe.hpp"
#include "perception/locator/find.hpp"
#include "support/drawing.hpp"

namespace stillclick {
namespace {

constexpr int rows = 24;
constexpr int wanted_row = 17;

struct Table {
    SharedView view;
    Rect button;  ///< of the wanted row
};

/// Rows of five cells and a button, all of whose buttons are twins. `turn` moves each row down that many places.
Table draw_table(const std::string& face, int size, int turn, int scale) {
    const std::string font = fmt::format("{} {}px", face, size * scale);
    const auto scaled = [&](const Rect& box) { return Rect(box.tl() * scale, box.size() * scale); };
    Image image(1080 * scale, 1920 * scale, CV_8UC4, cv::Scalar(244, 244, 244, 255));
    Table table;
    for (int row = 0; row < rows; ++row) {
        const int y = 20 + 43 * ((row + turn) % rows);
        const std::array cells{fmt::format("Invoice {}", 1040 + row), std::string("Harbour Supplies"),
                               std::string("Net 30"), std::string("Open"), std::string("Warehouse north")};
        for (size_t column = 0; column < cells.size(); ++column) {
            testing::draw_label(image, scaled({30 + 300 * static_cast<int>(column), y, 280, 34}), cells.at(column),
                                font);
        }
        const Rect button = scaled({1600, y, 110, 34});
        testing::draw_button(image, button, "Approve", font);
        if (row == wanted_row) table.button = button;
    }
    table.view = std::make_shared<View>(image);
    return table;
}

double median_ms(int runs, const std::function<void()>& work) {
    std::vector<double> times;
    for (int run = 0; run < runs; ++run) {
        const Instant began = std::chrono::steady_clock::now();
        work();
        times.push_back(milliseconds(std::chrono::steady_clock::now() - began));
    }
    std::ranges::sort(times);
    return times[times.size() / 2];
}

Query record(const Table& table) {
    Reader reader;
    const Point point = centre(table.button);
    const auto tree = std::make_shared<const ElementTree>(table.view);
    const Description description =
        describe_subject({table.view, tree}, subject_at(*tree, point, false), point, {reader});
    Query query = description.query();
    attach_recording(query, {table.view, description.region});
    return query;
}

/// Segments the pixels anew, as a replay must.
void find_again(const Query& query, const Table& table, Reader* reader) {
    const auto shared = std::make_shared<const View>(table.view->pixels());
    const View& view = *shared;
    Finding finding = find(query, view, nullptr);
    if (reader != nullptr) {
        const ElementTree tree(shared);
        const Recognizers recognizers{*reader, [&]() -> auto& { return tree; }};
        finding = find(query, view, &recognizers);
    }
    if (finding.matches.size() != 1 || !overlaps(finding.matches[0].box, table.button))
        throw std::runtime_error("not found");
}

void run(int scale) {
    const Table recorded = draw_table("DejaVu Sans", 14, 0, scale);
    const Table moved = draw_table("DejaVu Sans", 14, 5, scale);
    const Table restyled = draw_table("DejaVu Serif", 17, 5, scale);
    const Query query = record(recorded);

    cv::Mat grey;
    cv::Mat patch;
    cv::Mat scores;
    cv::cvtColor(recorded.view->pixels()(recorded.button), patch, cv::COLOR_BGRA2GRAY);
    const double correlation = median_ms(7, [&] {
        cv::cvtColor(moved.view->pixels(), grey, cv::COLOR_BGRA2GRAY);
        cv::matchTemplate(grey, patch, scores, cv::TM_CCOEFF_NORMED);
    });
    const auto report = [&](std::string_view what, double ms) {
        fmt::print("  {:<46}{:8.1f} ms {:6.1f} x as fast\n", what, ms, correlation / ms);
    };
    fmt::print("{}x{}, {} among {} marks:\n", 1920 * scale, 1080 * scale, describe(query.target),
               recorded.view->layout().marks.size());
    report("grey cv::matchTemplate, which finds any twin", correlation);
    report("moved", median_ms(21, [&] { find_again(query, moved, nullptr); }));
    report("moved, in another font, loading the models", median_ms(5, [&] {
               Reader reader;
               find_again(query, restyled, &reader);
           }));
}

}  // namespace
}  // namespace stillclick

int main() try {
    for (const int scale : {1, 2}) stillclick::run(scale);
} catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 1;
}
