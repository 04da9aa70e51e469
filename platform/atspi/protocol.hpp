#pragma once

#include <cstdint>

/// The names and numbers of AT-SPI 2 that are used here.
namespace stillclick::atspi {

constexpr const char* accessible_interface = "org.a11y.atspi.Accessible";
constexpr const char* action_interface = "org.a11y.atspi.Action";
constexpr const char* application_interface = "org.a11y.atspi.Application";
constexpr const char* component_interface = "org.a11y.atspi.Component";
constexpr const char* editable_text_interface = "org.a11y.atspi.EditableText";
constexpr const char* selection_interface = "org.a11y.atspi.Selection";
constexpr const char* table_interface = "org.a11y.atspi.Table";
constexpr const char* text_interface = "org.a11y.atspi.Text";

constexpr uint32_t screen_coordinates = 0;
constexpr uint32_t window_coordinates = 1;
constexpr uint32_t labelled_by = 2;
constexpr uint32_t by_character = 0;

enum class State {
    checked = 4,
    editable = 7,
    enabled = 8,
    focused = 12,
    modal = 16,
    multi_line = 17,
    pressed = 20,
    selected = 23,
    sensitive = 24,
    showing = 25,
    visible = 30,
};

/// AT-SPI's roles, which are many more than a script's.
enum class Kind : uint32_t {
    invalid = 0,
    alert = 2,
    canvas = 6,
    check_box = 7,
    check_menu_item = 8,
    column_header = 10,
    combo_box = 11,
    date_editor = 12,
    dial = 15,
    dialog = 16,
    drawing_area = 18,
    icon = 26,
    image = 27,
    label = 29,
    layered_pane = 30,
    list = 31,
    list_item = 32,
    menu = 33,
    menu_bar = 34,
    menu_item = 35,
    page_tab = 37,
    page_tab_list = 38,
    password_text = 40,
    popup_menu = 41,
    push_button = 43,
    radio_button = 44,
    radio_menu_item = 45,
    row_header = 47,
    scroll_bar = 48,
    scroll_pane = 49,
    slider = 51,
    spin_button = 52,
    status_bar = 54,
    table = 55,
    table_cell = 56,
    table_column_header = 57,
    table_row_header = 58,
    terminal = 60,
    text = 61,
    toggle_button = 62,
    tool_bar = 63,
    tree = 65,
    tree_table = 66,
    paragraph = 73,
    entry = 79,
    caption = 81,
    heading = 83,
    section = 85,
    link = 88,
    table_row = 90,
    tree_item = 91,
    document_web = 95,
    list_box = 98,
    notification = 101,
    info_bar = 102,
    static_text = 116,
    push_button_menu = 129,
    toggle_switch = 130,
};

}  // namespace stillclick::atspi
