#include "nvcc_guard/remote/address.hpp"
#include "support/helpers.hpp"

namespace nvcc_guard::test {
namespace {

remote::Config completed(const std::string& url, Strings variables) {
  remote::Config config{.url = url, .s3_region = "us-east-1"};
  remote::complete_from(base::Environment(std::move(variables)), config);
  return config;
}

remote::Config with_credentials(const std::string& text, Strings variables = {}) {
  const Scratch scratch;
  base::write_file(scratch.path("credentials"), text);
  variables.push_back("AWS_SHARED_CREDENTIALS_FILE=" + scratch.path("credentials"));
  return completed("https://host/bucket", variables);
}

std::string keys_in(const remote::Config& config) {
  return base::join({config.s3_key_id, config.s3_secret, config.s3_session, config.s3_lack}, "|");
}

}  // namespace

TEST_CASE("a credentials file is read as people save it") {
  const std::string text = GENERATE(
      "[default]\naws_access_key_id=ID\naws_secret_access_key=a/b+c=\n",
      "\xEF\xBB\xBF[default]\r\naws_access_key_id = ID\r\naws_secret_access_key = a/b+c=",
      "[ default ] ; mine\r\tAWS_ACCESS_KEY_ID : ID # note\raws_secret_access_key = \"a/b+c=\" \r",
      "[ci]\naws_session_token = no\n[default]\n#aws_session_token = no\naws_access_key_id = ID\n"
      "aws_secret_access_key = a/b+c=\n\n[default2]\naws_access_key_id = no\n");
  CHECK(keys_in(with_credentials(text)) == "ID|a/b+c=||");
}

TEST_CASE("keys come from the variables, or else all from one profile") {
  const std::string text =
      "[ci]\naws_access_key_id=ID\naws_secret_access_key=S\naws_session_token=T\n"
      "[sso]\nsso_session=x\n";
  CHECK(keys_in(with_credentials(text, {"AWS_PROFILE=ci", "AWS_SESSION_TOKEN=no"})) == "ID|S|T|");
  CHECK(keys_in(with_credentials(text, {"AWS_PROFILE=ci", "AWS_ACCESS_KEY_ID=A",
                                        "AWS_SECRET_ACCESS_KEY=B"})) == "A|B||");
  CHECK(with_credentials(text).s3_lack.ends_with("has no profile [default]"));
  CHECK(with_credentials(text, {"AWS_PROFILE=sso"}).s3_lack.ends_with("no aws_access_key_id"));
  CHECK(with_credentials({"\xFF\xFE[\0d\0", 6}).s3_lack.ends_with("is not UTF-8 text"));
}

TEST_CASE("the proxy is the one that curl would use") {
  const Strings all{"https_proxy=secure", "ALL_PROXY=any", "NO_PROXY=.lab"};
  CHECK(completed("https://me:pw@host", all).proxy == "secure");
  CHECK(completed("http://me:pw@host", all).proxy == "any");
  CHECK(completed("http://me:pw@host", all).no_proxy == ".lab");
  CHECK(completed("rediss://host", all).proxy.empty());
}

}  // namespace nvcc_guard::test
