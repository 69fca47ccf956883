#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <optional>

#include "client/cli/commands.h"
#include "client/cli/output_file.h"
#include "client/cli/progress.h"
#include "gluepot/v1/fixture.pb.h"

namespace gluepot::cli {
namespace {

constexpr Argument kOutput{"--output", Argument::Kind::kOptional,
                           "Write this file, once the export is whole, and not standard output", "FILE"};

absl::Status WriteCatalog(const client::Client& client, std::FILE* file, const std::string& name) {
  std::optional<Progress> progress;
  if (isatty(fileno(file)) == 0) progress.emplace("records");
  v1::ExportCatalogRequest request;
  do {
    ASSIGN_OR_RETURN(const auto page, client.Call(request));
    const std::string& text = page.text();
    if (std::fwrite(text.data(), 1, text.size(), file) != text.size()) return CannotWrite(name);
    if (progress) progress->Advance(std::ranges::count(text, '\n'));
    request.set_next_token(page.next_token());
  } while (!request.next_token().empty());
  return absl::OkStatus();
}

absl::Status Export(const Invocation& invocation) {
  const std::string path = invocation.Has(kOutput) ? invocation.Text(kOutput) : "-";
  if (path.empty()) return GlueError(kUsageError, "--output is empty");
  if (path == "-") return WriteCatalog(invocation.client, stdout, "standard output");
  return WriteWholeFile(path, [&](std::FILE* file) { return WriteCatalog(invocation.client, file, path); });
}

}  // namespace

Command ExportCommand() {
  return {
      .name = "export",
      .summary = "Write one catalog as JSON Lines, for import",
      .examples = {"gluepot export --output catalog.jsonl", "gluepot export | gluepot import - --region eu-west-1"},
      .arguments = {kOutput},
      .run = Export,
  };
}

}  // namespace gluepot::cli
