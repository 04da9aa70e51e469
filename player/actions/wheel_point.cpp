#include "player/actions/wheel_point.hpp"

#include <algorithm>
#include "perception/elements/match.hpp"

namespace stillclick {

std::optional<Point> wheel_point(const Rect& area, const ElementTree& tree) {
    constexpr int stride = 4;
    std::vector<Rect> controls;
    for (const Element* each : tree.within(grown(area, 2, 2))) {
        const bool turns = each->has_parts || each->role == Role::combobox || each->role == Role::slider;
        if (turns) controls.push_back(each->box);
    }
    // Pixels do not tell a spin box from another field.
    for (const Rect& field : tree.is_accessible() ? std::vector<Rect>{} : fields_in(tree.view())) {
        if (tree.view().is_one_line(field) && overlaps(field, area) && field.width + 4 * stride < area.width)
            controls.push_back(field);
    }
    const Point middle = centre(area);
    // What the middle scrolls is meant, and the controls beside or over that do not move.
    Rect room = area;
    for (const Element* container : tree.containers_around({middle, Size(1, 1)})) {
        if (!container->scrolls) continue;
        room &= container->box;
        break;
    }
    if (const Element* editor = tree.at(middle); editor != nullptr && editor->multi_line) return middle;
    std::erase_if(controls, [&](const Rect& control) { return !overlaps(control, room); });
    for (int offset = 0; offset < room.width; offset += stride) {
        for (const int x : {middle.x - offset, middle.x + offset}) {
            const auto is_in_the_way = [&](const Rect& control) {
                return x >= control.x - 2 && x <= control.br().x + 2;
            };
            if (grown(room, -3, 0).contains({x, middle.y}) && std::ranges::none_of(controls, is_in_the_way))
                return Point(x, middle.y);
        }
    }
    return {};
}

}  // namespace stillclick
