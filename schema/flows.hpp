#pragma once

#include "schema/pictures.hpp"

namespace stillclick {

/// The path, from the script's folder, of the file that a `run_flow` names. `caller` is the sub-flow that holds the
/// step, or empty.
std::string flow_path(const std::string& caller, const std::string& named);

/// A sub-flow's text or one of its pictures. They count among the files of the script that runs it, so that a version
/// is all that a replay needs.
struct FlowFile {
    std::string flow;  ///< its flow_path()
    std::string file;  ///< empty for its text

    /// `flow:../shared/login.yaml` or `flow:../shared/login.yaml#9f2c1a7e.png`.
    std::string name() const;
    /// Nothing for the name of any other file.
    static std::optional<FlowFile> parse(const std::string& name);
};

/// A sub-flow's own files among the script's. With no flow, they are the script's.
class FlowPictures : public Pictures {
public:
    FlowPictures(const Pictures& all, std::string flow) : all_(all), flow_(std::move(flow)) {}
    std::optional<std::string> read(const std::string& file) const override;

private:
    const Pictures& all_;
    std::string flow_;
};

}  // namespace stillclick
