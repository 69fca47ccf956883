#include "storage/view.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "proto/status_macros.h"
#include "storage/engine.h"

namespace gluepot::storage {
namespace {

// Bounds both the memory that GetMany pins and the reading wasted when its visitor stops early.
constexpr size_t kKeysPerRead = 64;

rocksdb::ReadOptions ReadAt(const rocksdb::Snapshot* snapshot) {
  rocksdb::ReadOptions options;
  options.snapshot = snapshot;
  return options;
}

}  // namespace

struct Cursor::State {
  std::string prefix;
  std::string end;
  rocksdb::Slice upper_bound;  // The iterator points here and reads it anew at each seek.
  std::unique_ptr<rocksdb::Iterator> iterator;
};

Cursor::Cursor(std::unique_ptr<State> state) : state_(std::move(state)) {}

Cursor::~Cursor() = default;

bool Cursor::Seek(const KeyRange& range) {
  if (!range.end.empty() && range.begin >= range.end) return false;
  state_->end = range.end.empty() ? PrefixEnd(state_->prefix) : state_->prefix + range.end;
  state_->upper_bound = state_->end;
  state_->iterator->Seek(state_->prefix + range.begin);
  return Settle();
}

bool Cursor::Next() {
  state_->iterator->Next();
  return Settle();
}

bool Cursor::Settle() {
  if (!state_->iterator->Valid()) return false;
  key_ = ToView(state_->iterator->key());
  key_.remove_prefix(state_->prefix.size());
  return true;
}

absl::string_view Cursor::value() const { return ToView(state_->iterator->value()); }

absl::Status Cursor::status() const { return ReadStatus(state_->iterator->status()); }

View::View(std::shared_ptr<Engine> engine) : engine_(std::move(engine)), snapshot_(engine_->db().GetSnapshot()) {}

View::View(View&& other) noexcept
    : engine_(std::move(other.engine_)), snapshot_(std::exchange(other.snapshot_, nullptr)) {}

View::~View() {
  if (snapshot_ != nullptr) engine_->db().ReleaseSnapshot(snapshot_);
}

absl::StatusOr<std::optional<std::string>> View::Get(Family family, absl::string_view key) const {
  std::string value;
  const rocksdb::Status status = engine_->db().Get(ReadAt(snapshot_), engine_->handle(family), ToSlice(key), &value);
  if (status.IsNotFound()) return std::nullopt;
  RETURN_IF_ERROR(ReadStatus(status));
  return value;
}

absl::Status View::GetMany(Family family, absl::string_view prefix, absl::Span<const absl::string_view> suffixes,
                           Visitor visit) const {
  const size_t width = std::min(suffixes.size(), kKeysPerRead);
  std::vector<std::string> keys(width);
  std::vector<rocksdb::Slice> slices(width);
  std::vector<rocksdb::PinnableSlice> values(width);
  std::vector<rocksdb::Status> statuses(width);
  for (size_t first = 0; first < suffixes.size(); first += width) {
    const size_t count = std::min(width, suffixes.size() - first);
    for (size_t i = 0; i < count; ++i) {
      const absl::string_view suffix = suffixes[first + i];
      slices[i] = keys[i].assign(prefix.data(), prefix.size()).append(suffix.data(), suffix.size());
      values[i].Reset();
    }
    engine_->db().MultiGet(ReadAt(snapshot_), engine_->handle(family), count, slices.data(), values.data(),
                           statuses.data());
    for (size_t i = 0; i < count; ++i) {
      const bool found = !statuses[i].IsNotFound();
      if (found) RETURN_IF_ERROR(ReadStatus(statuses[i]));
      if (!visit(first + i, found ? std::optional(ToView(values[i])) : std::nullopt)) return absl::OkStatus();
    }
  }
  return absl::OkStatus();
}

absl::Status View::GetNeighbours(Family family, absl::string_view prefix, absl::Span<const absl::string_view> suffixes,
                                 Visitor visit) const {
  if (suffixes.empty()) return absl::OkStatus();
  Cursor cursor = Scan(family, std::string(prefix));
  bool found = cursor.Seek({.begin = std::string(suffixes.front())});
  for (size_t i = 0; i < suffixes.size(); ++i) {
    while (found && cursor.key() < suffixes[i]) found = cursor.Next();
    if (!found) RETURN_IF_ERROR(cursor.status());
    if (!visit(i, found && cursor.key() == suffixes[i] ? std::optional(cursor.value()) : std::nullopt)) break;
  }
  return absl::OkStatus();
}

Cursor View::Scan(Family family, std::string prefix) const {
  auto state = std::make_unique<Cursor::State>();
  state->prefix = std::move(prefix);
  rocksdb::ReadOptions options = ReadAt(snapshot_);
  options.iterate_upper_bound = &state->upper_bound;
  state->iterator.reset(engine_->db().NewIterator(options, engine_->handle(family)));
  return Cursor(std::move(state));
}

absl::Status View::ForEach(Family family, std::string prefix,
                           absl::FunctionRef<absl::Status(absl::string_view, absl::string_view)> visit) const {
  Cursor cursor = Scan(family, std::move(prefix));
  for (bool found = cursor.Seek(); found; found = cursor.Next()) RETURN_IF_ERROR(visit(cursor.key(), cursor.value()));
  return cursor.status();
}

}  // namespace gluepot::storage
