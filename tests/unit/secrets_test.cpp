#include <gmock/gmock.h>

#include "util/secrets/masked_stream.hpp"
#include "util/secrets/secret_finder.hpp"

namespace korun {
namespace {

Secrets secrets_of(std::string_view path, std::string_view text) {
  Secrets secrets;
  secrets.add(secrets_in_file(path, text));
  return secrets;
}

}  // namespace

TEST(Secrets, AreFoundInEveryFormat) {
  const std::vector<std::pair<std::string, std::string>> files = {
      {"local.ini", "[db]\nhost = db\npassword = @\n"},
      {"local.ini", "\xef\xbb\xbfPassword: @ ; the staging one\r\n"},
      {"my.cnf", "[client]\npassword=@\n"},
      {"app.properties", "spring.datasource.password=@\n"},
      {"config/database.yml", "production:\n  password: >-\n    @\n"},
      {"config/database.yml", "default: <%= x %>: [\n  password: @\n"},
      {"config/secrets.yml", "production:\n  stripe: @\n"},
      {"override.yaml", "passwords:\n  - @\n"},
      {"pod.yaml", "env:\n  - name: DB_PASSWORD\n    value: @\n"},
      {"compose.override.yml", "environment:\n  - POSTGRES_PASSWORD=@\n"},
      {"appsettings.Local.json", "{\"Db\": \"Server=db;Password=@;Pooling=true\"}"},
      {"a.json", "{\"smtp\": {\"clientSecret\":\n\"@\"}}"},
      {"local.toml", "db = {user = 'me', pass = '''@'''}\n"},
      {"local_settings.py", "DATABASES = {'default': {'PASSWORD': '@'}}\n"},
      {"local_settings.py", "SECRET_KEY_BASE: str = \"@\"\n"},
      {"wp-config.php", "define( 'DB_PASSWORD', '@' );\n"},
      {"db.php", "return ['pwd' => '@'];\n"},
      {"settings.xml", "<server><password>@</password></server>\n"},
      {"web.config", "<add key=\"SmtpPassword\" value=\"@\" />\n"},
      {"deploy.sh", "mysql --password=@ shop\n"},
      {"deploy.sh", "export PGPASSWORD=@\n"},
      {"redis.conf", "requirepass @\n"},
      {"init.sql", "CREATE USER me WITH PASSWORD '@';\n"},
      {"init.sql", "CREATE USER me IDENTIFIED BY '@';\n"},
      {"notes.md", "- **Admin password:** `@`\n"},
      {"request.http", "Authorization: Bearer @\n"},
      {"urls.txt", "postgres://me:@" + std::string("\1db/shop\n")},
      {"accounts.csv", "user,password,note\nme,@,x\n"},
      {"accounts.csv", "user,password,note\nme,@,x\nyou,other,\"open\n"},
      {"accounts.csv", "password\n@\n"},
      {"notes.md", "| user | password | note |\n|---|---|---|\n| me | @ | run with --all |\n"},
      {"Makefile.local", "DB_PASSWORD ?= @\n"},
      {"local.ps1", "$env:DB_PASSWORD = \"@\"\n"},
      {"local.fish", "set -gx DB_PASSWORD @\n"},
      {"postman.json", R"({"values": [{"key": "password", "value": "@"}]})"},
      {"Keys.plist", "<key>API_KEY</key>\n<string>@</string>\n"},
      {"launch.json", R"({"args": ["--password", "@"]})"},
      {"notes.md", "Logins\n\n| user | password |\n|---|---|\n| me | `@` |\n"},
      {"run.sh", "mysql -u me -p@ shop\n"},
      {"run.sh", "curl -u admin:@ localhost\n"},
      {"run.sh", "redis-server --requirepass @\n"},
      {"try.py", "server.login(\"me\", \"@\")\n"},
      {".pgpass", "db:5432:*:me:@\n"},
      {".netrc", "machine db login me password @\n"},
      {"db_password", "@\n"},
      {"secrets/db", "@"},
      {".env", "PASSWORD_ROOT=@\n"},
      {".env.local", "STRIPE=@\n"}};
  for (const char* password : {"Xk9vL5qZ2mP", "blue-otter-77", "s3cr3t"}) {
    for (const auto& [path, form] : files) {
      if (std::string_view(password).size() < 8 && lower(form).contains("stripe")) continue;
      const std::string text = replace_all(replace_all(form, "@", password), "\1", "@");
      EXPECT_EQ(secrets_of(path, text).mask(fmt::format("got '{}'", password)), "got '<redacted>'")
          << path << ": " << text;
    }
  }
}

TEST(Secrets, AreFoundInAFileSavedAsUtf16) {
  std::string wide = "\xff\xfe";
  for (const char letter : std::string("password=Xk9vL5qZ2mP\r\n")) wide.append({letter, '\0'});
  EXPECT_EQ(secrets_of("local.ini", wide).mask("Xk9vL5qZ2mP"), "<redacted>");
}

TEST(Secrets, AreMaskedAsProgramsPrintThem) {
  const Secrets secrets =
      secrets_of("a.ini", "password = a\\b\"c#1 x9\nurl = amqp://me:p%40ss-w0rd@mq\ntoken = 0123456789abcdef\n");
  EXPECT_EQ(secrets.mask(R"(a\b"c#1 x9, 'a\\b"c#1 x9', "a\\b\"c#1 x9")"), R"(<redacted>, '<redacted>', "<redacted>")");
  EXPECT_EQ(secrets.mask("p@ss-w0rd p%40ss-w0rd"), "<redacted> <redacted>");
  EXPECT_EQ(secrets_of("a.ini", "password = Fü@/7 x\n").mask(R"(F%C3%BC%40%2F7+x b'F\xc3\xbc@/7 x' "F\u00fc@/7 x")"),
            R"(<redacted> b'<redacted>' "<redacted>")");
  EXPECT_EQ(secrets.mask("'0123456...9abcdef'"), "'<redacted>...<redacted>'");
}

TEST(Secrets, OrdinarySettingsAreNone) {
  const std::string settings =
      "DB_PASSWORD=password\nENV=production\nHOST=localhost\nDB_NAME=shop_development\nAPP_URL=http://localhost:3000\n"
      "PASSWORD_MIN_LENGTH=12\nTOKEN_FILE=/run/secrets/token\nQUEUE=critical\nAPI_KEY=${OTHER_KEY}\nSECRET=changeme\n"
      "DATABASE_URL=postgres://postgres:postgres@localhost:5432/shop\nMAX_TOKENS=100000\nUSE_AUTH=false\n"
      "MODEL=gpt-4o-mini\nPWD=/home/me/shop\nAPP_CREDENTIALS=./certs/app.json\nMAX_UPLOAD=10485760\nJOBS=orders_high\n"
      "START=2026-01-01\nDATE_FORMAT=%Y-%m-%d\nIMAGE=postgres:16-alpine\nSENDER=shop@example.com\n";
  const std::string log =
      "PASS src/a.test.js\n--- PASS: TestAdd (0.00s)\nthe password expired\nReset password: requested\n";
  EXPECT_THAT(secrets_of("test.log", log).found_in(log), testing::IsEmpty());
  EXPECT_THAT(secrets_of(".env", settings).found_in(settings), testing::IsEmpty());
  const std::string code = "password = read_password()\ntoken = lexer.current\nconnect(password=settings.password)\n";
  EXPECT_THAT(secrets_of("scratch.py", code).found_in(code), testing::IsEmpty());
}

TEST(Secrets, AShortOneCountsOnlyAsAWholeWord) {
  EXPECT_EQ(secrets_of("a.ini", "password = otter7").mask("otter7, otter77, rotter7"), "<redacted>, otter77, rotter7");
}

TEST(Secrets, AreMaskedWhereverAStreamIsCut) {
  const Secrets secrets = secrets_of("a.ini", "password = blue otter 77!");
  const std::string text = "it is blue otter 77! and no other";
  for (std::size_t cut = 0; cut < text.size(); ++cut) {
    std::string shown;
    MaskedStream stream(secrets, [&](const std::string& piece) { shown += piece; });
    stream.add(text.substr(0, cut));
    stream.add(text.substr(cut));
    stream.finish();
    EXPECT_EQ(shown, "it is <redacted> and no other");
  }
}

}  // namespace korun
