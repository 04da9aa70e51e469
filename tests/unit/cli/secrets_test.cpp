#include "base/secrets.hpp"
#include "support/catch.hpp"

namespace stillclick {
namespace {

TEST_CASE("a secret is masked however it is escaped or trimmed") {
    const auto [secret, text] = GENERATE(table<std::string, std::string>({
        {"p@ss w/é", "p@ss w/é"},
        {"p@ss w/é", "p%40ss%20w/%C3%A9"},
        {"p@ss w/é", "p%40ss+w%2f%c3%a9"},
        {"a+b@c", "a+b%40c"},
        {"a\"b\\é😀", R"(a\"b\\\u00e9\ud83d\ude00)"},
        {"aéb", R"(a\xc3\xa9b)"},
        {"a<b&'", "a&lt;b&amp;&#x27;"},
        {"last\n", "last"},
        {"one\ntwo", R"(one\ntwo)"},
        {"sk-live-8f3Kq0ZZ", "8f3Kq0"},
        {"correct horse battery staple", "horse battery"},
    }));
    CHECK(without_secrets("<" + text + ">", {secret}) == "<***>");
}

TEST_CASE("a secret is masked in base64, wherever in the encoded text it begins") {
    // ann:hunter2-Xq, anne:hunter2-Xq and annie:hunter2-Xq
    CHECK(without_secrets("Basic YW5uOmh1bnRlcjItWHE=", {"hunter2-Xq"}) == "Basic YW5uOm***E=");
    CHECK(without_secrets("Basic YW5uZTpodW50ZXIyLVhx", {"hunter2-Xq"}) == "Basic YW5uZTp***");
    CHECK(without_secrets("Basic YW5uaWU6aHVudGVyMi1YcQ==", {"hunter2-Xq"}) == "Basic YW5uaWU6***Q==");
}

TEST_CASE("ordinary words that a secret holds, and broken escapes, stay as they are") {
    const std::string text = "Password of admin: 100% \\u12 &#; &#x; %C3 \xff\xc3 \\";
    CHECK(without_secrets(text, {"Password1", "admin-123", ""}) == text);
}

TEST_CASE("a near reading of a secret is masked, and other text is not") {
    const std::vector<std::string> secrets{"admin01-Xq9Il0O"};
    for (const char* reading : {"adminO1-Xq9llOO", "admin0l -XQ9|100", "admn01-Xg9Il0O", "01-Xq9l"}) {
        CHECK(without_misread_secrets(std::string("saw \"") + reading + "\"", secrets) == "saw \"***\"");
    }
    CHECK(without_misread_secrets("the admin page", secrets) == "the admin page");
}

}  // namespace
}  // namespace stillclick
