#include "inspect.hpp"

#include <algorithm>
#include <opencv2/imgproc.hpp>
#include <sstream>

#include "evidence/store/blobs.hpp"
#include "evidence/store/verify.hpp"
#include "support/catch.hpp"

namespace stillclick::testing {
namespace {

Image stored_picture(Database& database, int64_t id) {
    Rows row = database.query("SELECT width, height, tiles FROM pictures WHERE id = ?", {id});
    REQUIRE(row.next());
    Image image(static_cast<int>(row.integer(1)), static_cast<int>(row.integer(0)), CV_8UC4);
    std::istringstream tiles{std::string(row.text(2))};
    for (int y = 0; y < image.rows; y += 64) {
        for (int x = 0; x < image.cols; x += 64) {
            int64_t tile = 0;
            tiles.ignore() >> tile;
            std::string bytes = load_blob(database, tile);
            const Rect box = Rect(x, y, 64, 64) & bounds(image);
            Image(box.size(), CV_8UC4, bytes.data()).copyTo(image(box));
        }
    }
    return image;
}

}  // namespace

std::string Project::select(std::string_view sql, Database::Parameters parameters) const {
    Database database(file, 60s);
    std::string text;
    for (Rows row = database.query(sql, parameters); row.next();) {
        const int columns = static_cast<int>(row.values().size());
        for (int column = 0; column < columns; ++column) {
            text.append(row.text(column)).append(column + 1 < columns ? "|" : "\n");
        }
    }
    if (!text.empty()) text.pop_back();
    return text;
}

Screenshot Project::screenshot(int64_t run, int64_t step, std::string_view moment) const {
    Database database(file, 60s);
    Screenshot shot;
    Rows pane = database.query(
        "SELECT x, y, width, height, picture FROM panes WHERE run = ? AND step = ? AND moment = ? ORDER BY depth",
        {run, step, moment});
    const auto number = [&](int column) { return static_cast<int>(pane.integer(column)); };
    while (pane.next()) {
        shot.panes.push_back({{number(0), number(1), number(2), number(3)}, stored_picture(database, number(4))});
    }
    return shot;
}

void Project::verify() const {
    Database database(file, 60s);
    const auto fault = verify_store(database).fault;
    INFO(fault.value_or(""));
    CHECK_FALSE(fault);
}

StepResult passed_click(int line) {
    return {.line = line,
            .action = "click",
            .description = "click key " + std::to_string(line),
            .screenshot = "9f2c1a7e0b3d",
            .status = Status::passed,
            .sent = true,
            .took = 1200us,
            .guards = {{Guard::account, true, "account-A", "account-A", "pixels"},
                       {Guard::revision, true, "9f2c1a7e0b3d", "9f2c1a7e0b3d", "pixels"},
                       {Guard::region, true, "the key at (40, 80)", "the key at (40, 80)", "pixels"},
                       {Guard::window, true, "Calculator", "Calculator", "title"}},
            .log = {{100us, "observed revision " + std::to_string(line)}, {600us, "sent the click"}},
            .window = Rect(10, 20, 330, 350),
            .target = Rect(50, 100, 60, 50),
            .point = Point(80, 125)};
}

Screenshot keypad(int count) {
    Image window(350, 330, CV_8UC4, cv::Scalar(244, 245, 246, 255));
    const auto write = [&](const std::string& text, Point at) {
        cv::putText(window, text, at, cv::FONT_HERSHEY_SIMPLEX, 0.7, {30, 30, 30, 255}, 1, cv::LINE_AA);
    };
    write(std::to_string(count), {240, 50});
    for (int key = 0; key < 20; ++key) {
        const Rect box(5 + key % 5 * 65, 90 + key / 5 * 63, 60, 58);
        window(box).setTo(key == count % 20 ? cv::Scalar(200, 200, 200, 255) : cv::Scalar(230, 230, 230, 255));
        write(std::to_string(key), box.tl() + Point(18, 36));
    }
    return {{{{10, 20, window.cols, window.rows}, window}}};
}

bool same(const Screenshot& a, const Screenshot& b) {
    return std::ranges::equal(a.panes, b.panes, [](const Screenshot::Pane& x, const Screenshot::Pane& y) {
        return x.box == y.box && x.pixels.size() == y.pixels.size() && cv::norm(x.pixels, y.pixels, cv::NORM_INF) == 0;
    });
}

void click(Journal& journal, int line, const Screenshot& before, const Screenshot& after,
           const std::function<void()>& send) {
    const StepResult ended = passed_click(line);
    StepResult step{.line = line, .action = ended.action, .description = ended.description};
    journal.step_began(step);
    step.point = ended.point;
    journal.about_to_act(step, before);
    send();
    journal.step_ended(ended, before, after);
}

}  // namespace stillclick::testing
