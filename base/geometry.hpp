#pragma once

#include <algorithm>
#include <opencv2/core/types.hpp>

namespace stillclick {

using Point = cv::Point;
using Size = cv::Size;
using Rect = cv::Rect;

inline Point centre(const Rect& box) { return {box.x + box.width / 2, box.y + box.height / 2}; }

/// Whether the point is in the box or on any of its four edges.
inline bool touches(const Rect& box, Point point) {
    return point.x >= box.x && point.x <= box.br().x && point.y >= box.y && point.y <= box.br().y;
}

inline bool overlaps(const Rect& a, const Rect& b) { return !(a & b).empty(); }

inline bool encloses(const Rect& outer, const Rect& inner) { return (outer & inner) == inner; }

inline Rect grown(const Rect& box, int dx, int dy) {
    return {box.x - dx, box.y - dy, box.width + 2 * dx, box.height + 2 * dy};
}

/// The empty space between two boxes along each axis: 0 where their extents meet.
inline Point gap(const Rect& a, const Rect& b) {
    return {std::max({0, a.x - b.br().x, b.x - a.br().x}), std::max({0, a.y - b.br().y, b.y - a.br().y})};
}

}  // namespace stillclick
