#include <fmt/core.h>

#include <iostream>

#include "app/cli/command.hpp"
#include "perception/vision/ocr.hpp"
#include "platform/checkup.hpp"
#include "platform/remote.hpp"

namespace stillclick {
namespace {

/// Loads the model, as a replay would.
Ability reading(const LanguageModel& model) {
    Ability ability{fmt::format("OCR of {}", model.name), Ocr().knows(model.language),
                    model.language == Language::english, "Tesseract"};
    if (ability.present) return ability;
    ability.detail = "Tesseract has no model for it";
    ability.remedy = install_command(model.package);
    return ability;
}

class DoctorCommand : public Command {
public:
    Help help() const override {
        return {"doctor", "Say what this machine can do, and how to mend what it cannot", "stillclick doctor"};
    }

    std::vector<Option> options() override { return {}; }

    Ending run() override {
        std::vector<Ability> abilities = examine_platform();
        for (const LanguageModel& model : language_models) abilities.push_back(reading(model));
        abilities.push_back(examine_remote());
        bool ready = true;
        for (const auto& [name, present, essential, detail, remedy] : abilities) {
            std::cout << fmt::format("{} {:<26} {}\n", present ? "✓" : essential ? "✗" : "-", name, detail);
            if (!remedy.empty()) std::cout << fmt::format("  {:<26} to mend it: {}\n", "", remedy);
            ready &= present || !essential;
        }
        std::cout << (ready ? "This machine can run scripts.\n" : "This machine cannot run scripts yet.\n");
        return ready ? Ending::passed : Ending::machine;
    }
};

}  // namespace

std::unique_ptr<Command> doctor_command() { return std::make_unique<DoctorCommand>(); }

}  // namespace stillclick
