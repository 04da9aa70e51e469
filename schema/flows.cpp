#include "schema/flows.hpp"

#include "schema/files.hpp"

namespace stillclick {
namespace {

constexpr std::string_view flow_prefix = "flow:";

}  // namespace

std::string flow_path(const std::string& caller, const std::string& named) {
    return std::filesystem::path(caller).replace_filename(named).lexically_normal().generic_string();
}

std::string FlowFile::name() const { return std::string(flow_prefix) + flow + (file.empty() ? "" : "#" + file); }

std::optional<FlowFile> FlowFile::parse(const std::string& name) {
    if (!name.starts_with(flow_prefix)) return {};
    const size_t mark = name.find('#');
    FlowFile parsed{name.substr(0, mark).substr(flow_prefix.size()),
                    mark == std::string::npos ? "" : name.substr(mark + 1)};
    if (!has_script_ending(parsed.flow) || std::filesystem::path(parsed.flow).has_root_path()) return {};
    return parsed;
}

std::optional<std::string> FlowPictures::read(const std::string& file) const {
    return all_.read(flow_.empty() ? file : FlowFile{flow_, file}.name());
}

}  // namespace stillclick
