#include <map>
#include <set>
#include <utility>

#include "platform/atspi/tree.hpp"

namespace stillclick::atspi {
namespace {

/// How many children in a row may be out of sight between two that are in sight.
constexpr int reach = 12;
constexpr int samples = 8;

/// The children in sight are neighbours in a list or a grid, so it is enough to find one and spread out from it.
class Search {
public:
    Search(const Program& program, const Node& parent)
        : program_(program),
          parent_(parent),
          view_(parent.extent.empty() ? parent.clip : parent.extent & parent.clip) {}

    std::vector<Node> run() {
        // Headers come first, and what floats above a page tends to come last.
        fetch({0, parent_.child_count - 1});
        if (!bisect()) hit_test();
        spread(column_count());
        std::vector<Node> found;
        for (auto& [index, node] : seen_) {
            if (visible(node)) found.push_back(std::move(node));
        }
        return found;
    }

private:
    bool visible(const Node& node) const { return !node.extent.empty() && program_.in_sight(node); }

    int64_t column_count() const {
        if (!offers(program_.bus.call(parent_.object, accessible_interface, "GetInterfaces").get(), table_interface))
            return 0;
        return program_.bus.property(parent_.object, table_interface, "NColumns").get().number().value_or(0);
    }

    void fetch(const std::set<int64_t>& indices) {
        std::map<int64_t, dbus::Pending> children;
        for (const int64_t index : indices) {
            if (index < 0 || index >= parent_.child_count || !seen_.emplace(index, Node()).second) continue;
            children.emplace(index, program_.bus.call(parent_.object, accessible_interface, "GetChildAtIndex", "i",
                                                      static_cast<int32_t>(index)));
        }
        std::map<int64_t, Glance> glances;
        for (auto& [index, child] : children) {
            if (auto object = child.get().object()) glances.try_emplace(index, program_, parent_, std::move(*object));
        }
        for (auto& [index, glance] : glances) {
            seen_[index] = glance.get();
            if (visible(seen_[index])) fresh_.push_back(index);
        }
    }

    /// Closes in on the view by the children's positions. False if those do not lead to one in sight.
    bool bisect() {
        int64_t above = 0;
        int64_t below = parent_.child_count - 1;
        for (int64_t span = 0; span != below - above;) {
            span = below - above;
            std::set<int64_t> indices;
            for (int i = 1; i < samples; ++i) indices.insert(above + span * i / samples);
            fetch(indices);
            for (const int64_t index : indices) {
                const Node& node = seen_[index];
                if (visible(node)) return true;
                if (node.extent.empty() || index >= below) continue;
                (node.extent.y < view_.y ? above : below) = index;
            }
        }
        return false;
    }

    void hit_test() {
        std::vector<dbus::Pending> hits;
        for (int i = 1; i < samples; ++i) {
            const Point at = (view_.tl() + cv::Point2d(view_.width / 2, view_.height * i / samples)) * parent_.zoom;
            hits.push_back(program_.bus.call(parent_.object, component_interface, "GetAccessibleAtPoint", "iiu", at.x,
                                             at.y, program_.coordinates()));
        }
        std::vector<dbus::Pending> places;
        for (dbus::Pending& hit : hits) {
            const auto child = hit.get().object();
            if (child) places.push_back(program_.bus.call(*child, accessible_interface, "GetIndexInParent"));
        }
        std::set<int64_t> indices;
        for (dbus::Pending& place : places) indices.insert(place.get().number().value_or(-1));
        fetch(indices);
    }

    void spread(int64_t columns) {
        while (!fresh_.empty()) {
            std::set<int64_t> around;
            for (const int64_t index : std::exchange(fresh_, {})) {
                for (int step = -reach; step <= reach; ++step) around.insert(index + step);
                // With row headers, Qt's rows are one longer than it says.
                around.insert({index - columns - 1, index - columns, index + columns, index + columns + 1});
            }
            fetch(around);
        }
    }

    const Program& program_;
    const Node& parent_;
    Extent view_;
    std::map<int64_t, Node> seen_;
    std::vector<int64_t> fresh_;  ///< in sight, with neighbours yet to be asked
};

}  // namespace

std::vector<Node> search_children(const Program& program, const Node& parent) { return Search(program, parent).run(); }

}  // namespace stillclick::atspi
