#include "platform/win32/msaa_tree.hpp"

#include <fmt/core.h>

#include <map>
#include <set>

namespace stillclick::win32 {
namespace {

/// MinGW's IID_IAccessible is an import from the DLL that does not resolve to the value.
const IID& accessible_id = __uuidof(IAccessible);
/// Against a tree that leads back into itself.
constexpr int deepest = 64;
constexpr size_t longest_value = 10'000;

std::shared_ptr<IAccessible> adopted(void* object) {
    if (object == nullptr) return nullptr;
    return {static_cast<IAccessible*>(object), [](IAccessible* held) { held->Release(); }};
}

Element part_of(HWND window, LONG part) {
    void* object = nullptr;
    if (FAILED(AccessibleObjectFromWindow(window, part, accessible_id, &object))) return {};
    return {adopted(object)};
}

HWND window_of(const Element& element) {
    HWND window = nullptr;
    if (element.child == CHILDID_SELF) WindowFromAccessibleObject(element.object.get(), &window);
    return window;
}

LONG number_of(const Element& element, decltype(&IAccessible::get_accRole) property) {
    VARIANT value{};
    const bool given = SUCCEEDED((element.object.get()->*property)(element.id(), &value)) && value.vt == VT_I4;
    const LONG number = given ? value.lVal : 0;
    VariantClear(&value);
    return number;
}

std::string text_of(const Element& element, decltype(&IAccessible::get_accName) property) {
    BSTR text = nullptr;
    if ((element.object.get()->*property)(element.id(), &text) != S_OK) return {};
    const Owned<BSTR, SysFreeString> owned(text);
    return narrow({text, std::min<size_t>(SysStringLen(text), longest_value)});
}

std::vector<Element> children_of(const Element& parent) {
    LONG count = 0;
    if (parent.child != CHILDID_SELF || FAILED(parent.object->get_accChildCount(&count)) || count <= 0) return {};
    std::vector<VARIANT> found(count);
    if (FAILED(AccessibleChildren(parent.object.get(), 0, count, found.data(), &count))) return {};
    found.resize(count);
    std::vector<Element> children;
    for (VARIANT& one : found) {
        void* object = nullptr;
        if (one.vt == VT_DISPATCH && one.pdispVal != nullptr) one.pdispVal->QueryInterface(accessible_id, &object);
        children.push_back(one.vt == VT_I4 ? Element{parent.object, one.lVal} : Element{adopted(object)});
        VariantClear(&one);
    }
    return children;
}

std::optional<Role> role_of(LONG role) {
    static const std::map<Role, std::vector<LONG>> kinds{
        {Role::button,
         {ROLE_SYSTEM_PUSHBUTTON, ROLE_SYSTEM_SPLITBUTTON, ROLE_SYSTEM_BUTTONDROPDOWN, ROLE_SYSTEM_BUTTONMENU}},
        {Role::text, {ROLE_SYSTEM_TEXT}},
        {Role::checkbox, {ROLE_SYSTEM_CHECKBUTTON}},
        {Role::radio, {ROLE_SYSTEM_RADIOBUTTON}},
        {Role::combobox, {ROLE_SYSTEM_COMBOBOX, ROLE_SYSTEM_DROPLIST}},
        {Role::slider, {ROLE_SYSTEM_SLIDER}},
        {Role::tab, {ROLE_SYSTEM_PAGETAB}},
        {Role::menu, {ROLE_SYSTEM_MENUITEM}},
        {Role::item, {ROLE_SYSTEM_LISTITEM, ROLE_SYSTEM_OUTLINEITEM, ROLE_SYSTEM_CELL, ROLE_SYSTEM_COLUMNHEADER}},
        {Role::link, {ROLE_SYSTEM_LINK}},
        {Role::label, {ROLE_SYSTEM_STATICTEXT}},
        {Role::area, {ROLE_SYSTEM_GRAPHIC}}};
    const auto found =
        std::ranges::find_if(kinds, [&](const auto& kind) { return std::ranges::count(kind.second, role); });
    return found == kinds.end() ? std::nullopt : std::optional(found->first);
}

/// For a standard control that calls itself a mere client area, as all but fields do under Wine.
std::optional<Role> role_by_class(HWND window) {
    const std::string kind = class_of(window);
    const LONG style = GetWindowLongW(window, GWL_STYLE);
    if (kind == "static" && (style & SS_TYPEMASK) <= SS_RIGHT) return Role::label;
    if (kind != "button") return std::nullopt;
    const LONG type = style & BS_TYPEMASK;
    if (type <= BS_DEFPUSHBUTTON) return Role::button;
    if (type == BS_RADIOBUTTON || type == BS_AUTORADIOBUTTON) return Role::radio;
    return type <= BS_AUTO3STATE ? std::optional(Role::checkbox) : std::nullopt;
}

class Collector {
public:
    explicit Collector(Limit limit) : limit_(limit) {}

    std::vector<Described> run(HWND window) {
        const std::string root = std::to_string(id_of(window));
        if (GetMenu(window) != nullptr) visit(part_of(window, OBJID_MENU), root + "/menu", 0);
        visit(part_of(window, OBJID_CLIENT), root + "/client", 0);
        return limit_.reached() ? std::vector<Described>() : std::move(found_);
    }

private:
    void visit(Element element, const std::string& way, int depth) {
        if (!element.object || depth > deepest || limit_.reached()) return;
        LONG role = number_of(element, &IAccessible::get_accRole);
        // Of a child window only the client area counts; the rest is its frame.
        if (HWND window = role == ROLE_SYSTEM_WINDOW || role == 0 ? window_of(element) : nullptr) {
            const bool is_new = windows_.insert(window).second;
            if (is_new) element = IsWindowVisible(window) ? part_of(window, OBJID_CLIENT) : Element{};
            if (!element.object) return;
            role = number_of(element, &IAccessible::get_accRole);
        }
        const LONG state = number_of(element, &IAccessible::get_accState);
        if (state & (STATE_SYSTEM_INVISIBLE | STATE_SYSTEM_OFFSCREEN)) return;
        const auto known = role == ROLE_SYSTEM_CLIENT ? role_by_class(window_of(element)) : role_of(role);
        if (known) add(element, *known, state, role == ROLE_SYSTEM_CLIENT, way);
        // What these hold is their own text, or a pop-up, which is another window.
        if (known && *known != Role::item && *known != Role::combobox && *known != Role::area) return;
        int index = 0;
        for (const Element& child : children_of(element)) visit(child, fmt::format("{}/{}", way, index++), depth + 1);
    }

    void add(const Element& element, Role role, LONG state, bool by_class, const std::string& way) {
        LONG x = 0, y = 0, width = 0, height = 0;
        element.object->accLocation(&x, &y, &width, &height, element.id());
        Widget widget{.handle = way,
                      .role = role,
                      .name = text_of(element, &IAccessible::get_accName),
                      .box = Rect(x, y, width, height),
                      .enabled = !(state & STATE_SYSTEM_UNAVAILABLE),
                      .focused = (state & STATE_SYSTEM_FOCUSED) != 0,
                      .checked = (state & (STATE_SYSTEM_CHECKED | STATE_SYSTEM_PRESSED)) != 0,
                      .password = (state & STATE_SYSTEM_PROTECTED) != 0};
        if (by_class && (role == Role::checkbox || role == Role::radio))
            widget.checked = SendMessageW(window_of(element), BM_GETCHECK, 0, 0) == BST_CHECKED;
        // A menu entry's shortcut follows its name.
        if (role == Role::menu) widget.name = widget.name.substr(0, widget.name.find('\t'));
        if (role == Role::text && !widget.password) widget.value = text_of(element, &IAccessible::get_accValue);
        if (widget.name.empty() && (role == Role::label || role == Role::item || role == Role::menu)) return;
        // An item's own text would pass for its twin.
        const Widget* last = found_.empty() ? nullptr : &found_.back().widget;
        if (role == Role::label && last && way.starts_with(last->handle + '/') && last->name == widget.name) return;
        found_.push_back({std::move(widget), element});
    }

    Limit limit_;
    std::set<HWND> windows_;
    std::vector<Described> found_;
};

}  // namespace

VARIANT Element::id() const {
    VARIANT id{};
    id.vt = VT_I4;
    id.lVal = child;
    return id;
}

std::vector<Described> read_tree(HWND window, Limit limit) { return Collector(limit).run(window); }

}  // namespace stillclick::win32
