#include "schema/pictures.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "base/errors.hpp"
#include "base/limits.hpp"

namespace stillclick {
namespace {

using Json = nlohmann::ordered_json;

constexpr int notes_format = 1;

Json encoded(const Rect& box) { return {box.x, box.y, box.width, box.height}; }

int coordinate(const Json& json) {
    const auto value = json.get<double>();
    if (std::abs(value) > limits::picture_side) throw UsageError("it names a place beyond any picture");
    return static_cast<int>(value);
}

Rect decoded_box(const Json& json) {
    return {coordinate(json.at(0)), coordinate(json.at(1)), coordinate(json.at(2)), coordinate(json.at(3))};
}

Point decoded_point(const Json& json) { return {coordinate(json.at(0)), coordinate(json.at(1))}; }

bool within_nesting(int depth, Json::parse_event_t /*event*/, Json& /*parsed*/) {
    if (static_cast<size_t>(depth) > limits::nesting) throw UsageError("it is nested too deeply");
    return true;
}

}  // namespace

std::string encode_notes(const Notes& notes) {
    Json json{{"format", notes_format}};
    for (const Sample& sample : notes.samples) {
        Json& entry = json["samples"].emplace_back();
        if (!sample.text.empty()) entry["text"] = sample.text;
        if (!sample.image.empty()) entry["image"] = sample.image;
        entry["picture"] = sample.picture;
        entry["box"] = encoded(sample.box);
    }
    for (const NotedTarget& noted : notes.targets) {
        Json& entry = json["targets"].emplace_back();
        entry = {
            {"target", noted.target}, {"region", encoded(noted.region)}, {"point", {noted.point.x, noted.point.y}}};
        if (!noted.box.empty())
            entry.update({{"box", encoded(noted.box)}, {"label", encoded(noted.label)}, {"twins", noted.twins}});
        if (noted.belongs) entry["belongs"] = true;
    }
    for (const Rect& area : notes.live) json["live"].push_back(encoded(area));
    if (notes.pointer) json["pointer"] = {notes.pointer->x, notes.pointer->y};
    return json.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n";
}

Notes decode_notes(std::string_view json) try {
    const Json root = Json::parse(json, within_nesting);
    if (const int format = root.at("format"); format != notes_format) {
        throw UsageError(fmt::format("it has format {}, and this stillclick reads format {}", format, notes_format));
    }
    Notes notes;
    for (const Json& entry : root.value("samples", Json::array())) {
        notes.samples.push_back(
            {entry.value("text", ""), entry.value("image", ""), entry.at("picture"), decoded_box(entry.at("box"))});
    }
    for (const Json& entry : root.value("targets", Json::array())) {
        const Json none{0, 0, 0, 0};
        notes.targets.push_back({entry.at("target"), decoded_box(entry.at("region")), decoded_point(entry.at("point")),
                                 decoded_box(entry.value("box", none)), decoded_box(entry.value("label", none)),
                                 entry.value("twins", size_t{1}), entry.value("belongs", false)});
    }
    for (const Json& area : root.value("live", Json::array())) notes.live.push_back(decoded_box(area));
    if (const auto pointer = root.find("pointer"); pointer != root.end()) {
        notes.pointer = decoded_point(*pointer);
    }
    return notes;
} catch (const Json::exception& error) {
    throw UsageError(fmt::format("it is damaged ({})", error.what()));
}

}  // namespace stillclick
