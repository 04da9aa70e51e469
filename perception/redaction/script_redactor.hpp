#pragma once

#include <map>
#include <string>
#include <vector>
#include "perception/redaction/redactor.hpp"
#include "schema/pictures.hpp"
#include "schema/script.hpp"

namespace stillclick {

/// Takes secrets out of a script's files, which may be older than the knowledge of a secret.
class FileRedactor {
public:
    explicit FileRedactor(Redactor& redactor) : redactor_(redactor) {}

    /// Pictures keep their names. Notes lose what rests on a place that was painted over, in this call or an earlier
    /// one.
    Files applied(Files files);

private:
    std::string redacted_notes(const std::string& json);

    Redactor& redactor_;
    std::map<std::string, std::vector<Rect>> painted_;  ///< by file
};

/// Drops the checks on a secret's text, and puts `*` for it in titles.
void redact(std::vector<Check>& checks, const std::vector<std::string>& secrets);

/// The same for a recorded script. In its targets and in what it types, a secret gives way to its variable.
void redact(Script& script, const Variables& secrets);

std::vector<std::string> values_of(const Variables& variables);

}  // namespace stillclick
