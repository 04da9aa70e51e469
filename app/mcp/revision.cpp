#include "app/mcp/revision.hpp"

#include <opencv2/imgproc.hpp>
#include <ranges>

#include "app/runner/step_list.hpp"

namespace stillclick {
namespace {

/// Draws elements so that a number hides no text, and is not taken for a neighbour's.
class Numbering {
public:
    Numbering(const Revision& revision, const Framing& framing) : whole_({}, framing.size) {
        for (const Window* window : revision.redacted->app_windows()) {
            for (const Mark& mark : revision.redacted->view(*window).layout().marks) {
                inked_.push_back(framing.to_screenshot(mark.box + window->box.tl()));
            }
        }
        for (const ListedElement& element : revision.elements) {
            const int margin = element.box == element.label ? 2 : 0;
            boxes_.push_back(grown(framing.to_screenshot(revision.on_screen(element)), margin, margin));
        }
    }

    void draw(Image& picture, size_t index) {
        const cv::Scalar purple(160, 0, 160, 255);
        constexpr double font_size = 0.36;
        const std::string text = std::to_string(index + 1);
        const Size size = cv::getTextSize(text, cv::FONT_HERSHEY_SIMPLEX, font_size, 1, nullptr) + Size(2, 2);
        const Rect place = inked_.emplace_back(place_for(boxes_[index], size));
        cv::rectangle(picture, boxes_[index], purple);
        cv::rectangle(picture, place, purple, cv::FILLED);
        cv::putText(picture, text, {place.x + 1, place.br().y - 2}, cv::FONT_HERSHEY_SIMPLEX, font_size,
                    cv::Scalar::all(255), 1, cv::LINE_AA);
    }

private:
    Rect place_for(const Rect& box, Size size) const {
        const Point last = box.br() - Point(size);
        const std::array corners{box.tl(),
                                 Point(last.x, box.y),
                                 Point(box.x, last.y),
                                 last,
                                 Point(box.x - size.width, box.y),
                                 Point(box.x, box.y - size.height),
                                 Point(box.br().x, box.y)};
        const auto harm = [&](Point corner) {
            const Rect place(corner, size);
            int sum = 4 * (place.area() - (place & whole_).area());
            for (const Rect& ink : inked_) sum += 2 * (place & ink).area();
            for (const Rect& other : boxes_) sum += encloses(other, box) ? 0 : (place & other).area();
            return sum;
        };
        return {std::ranges::min(corners, {}, harm), size};
    }

    Rect whole_;
    std::vector<Rect> inked_;
    std::vector<Rect> boxes_;
};

}  // namespace

Rect Revision::area() const {
    Rect all;
    for (const Window* window : redacted->app_windows()) all |= window->box;
    return all;
}

Framing::Framing(const Revision& revision, int longest_side)
    : area(revision.area()),
      scale(std::min(1.0, 1.0 * longest_side / std::max({1, area.width, area.height}))),
      size(to_screenshot(area).size()) {}

Rect Framing::to_screenshot(const Rect& box) const {
    return {(box.tl() - area.tl()) * scale, Size(cvCeil(box.width * scale - 1e-6), cvCeil(box.height * scale - 1e-6))};
}

Point Framing::to_screen(cv::Point2d point) const {
    // The middle of that pixel.
    return area.tl() + Point(cvFloor((point.x + 0.5) / scale), cvFloor((point.y + 0.5) / scale));
}

Image numbered_screenshot(const Revision& revision, const Framing& framing) {
    Image plain;
    cv::resize(flattened(revision.redacted->screenshot(), framing.area), plain, framing.size, 0, 0, cv::INTER_AREA);
    Image picture = plain.clone();
    Numbering numbering(revision, framing);
    const auto windows = revision.redacted->app_windows();
    for (const Window* window : std::views::reverse(windows)) {
        // A window hides the outlines of those under it.
        const Rect box = framing.to_screenshot(window->box) & bounds(plain);
        if (!box.empty()) plain(box).copyTo(picture(box));
        for (size_t index = 0; index < revision.elements.size(); ++index) {
            if (revision.elements[index].window == window->id) numbering.draw(picture, index);
        }
    }
    return picture;
}

}  // namespace stillclick
