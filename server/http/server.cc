#include "server/http/server.h"

#include <array>
#include <exception>
#include <system_error>
#include <thread>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "server/http/limits.h"

namespace gluepot::http {
namespace {

constexpr std::chrono::milliseconds kStopGrace{500};
constexpr std::chrono::milliseconds kAcceptRetryDelay{100};
constexpr size_t kMaxTurnedAway = 512;
constexpr size_t kDrainBytes = size_t{64} << 10;

}  // namespace

Server::Server(Socket listener, Service service, const Limits& limits)
    : listener_(std::move(listener)),
      service_(std::move(service)),
      limits_(limits),
      acceptor_([this] { AcceptClients(); }) {}

Server::~Server() {
  stop_line_.first.StopSending();
  acceptor_.Join();

  std::unique_lock lock(mutex_);
  const auto all_left = [this] { return clients_.empty(); };
  for (const Client& client : clients_) client.socket.StopReceiving();
  changed_.wait_for(lock, kStopGrace, all_left);
  for (const Client& client : clients_) client.socket.StopSending();
  changed_.wait(lock, all_left);
  last_finished_.Join();
}

void Server::AcceptClients() {
  while (DrainUntilNextClient()) {
    absl::StatusOr<Socket> socket = listener_.Accept(limits_.idle_time);
    if (socket.ok()) {
      Admit(*std::move(socket));
    } else if (!absl::IsAborted(socket.status())) {  // Most likely out of descriptors, until some connection ends.
      service_.refuse({kServiceUnavailable, std::string(socket.status().message())});
      std::this_thread::sleep_for(kAcceptRetryDelay);
    }
  }
}

// Most clients read no reply until they have sent their whole request, so what they send must be taken from them.
// False once the server stops.
bool Server::DrainUntilNextClient() {
  std::array<char, kDrainBytes> discarded;
  while (true) {
    std::vector<const Socket*> sockets = {&listener_, &stop_line_.second};
    for (const TurnedAway& client : turned_away_) sockets.push_back(&client.socket);
    const std::vector<bool> ready =
        Socket::WaitForAny(sockets, turned_away_.empty() ? Clock::time_point::max() : turned_away_.front().deadline);
    if (ready[1]) return false;
    const Clock::time_point now = Clock::now();
    auto client = turned_away_.begin();
    for (size_t i = 2; i < ready.size(); ++i) {
      const bool is_over =
          now >= client->deadline || (ready[i] && client->socket.Receive(absl::MakeSpan(discarded)) == 0);
      client = is_over ? turned_away_.erase(client) : std::next(client);
    }
    if (ready[0]) return true;
  }
}

void Server::Admit(Socket socket) {
  const std::scoped_lock lock(mutex_);
  if (clients_.size() >= limits_.connections) {
    return TurnAway(std::move(socket),
                    absl::StrCat("The server is at its limit of ", limits_.connections, " connections."));
  }
  const auto client = clients_.insert(clients_.end(), Client{.socket = std::move(socket)});
  try {
    client->thread = threads::Thread([this, client] { Serve(client); });
  } catch (const std::system_error& error) {
    TurnAway(std::move(client->socket), absl::StrCat("The server cannot start another thread: ", error.what()));
    clients_.erase(client);
  }
}

// Does not wait: the reply fits a new socket's buffer. The socket stays open for a while, since closing it before the
// client has sent its request would reset the connection and hide the reply.
void Server::TurnAway(Socket socket, absl::string_view reason) {
  const Response response =
      service_.refuse({kServiceUnavailable, std::string(reason), "Close or reuse idle connections."});
  socket.Send(FormatHead(response, /*keep_alive=*/false), response.body, /*time=*/{});
  socket.StopSending();
  turned_away_.push_back({std::move(socket), Clock::now() + limits_.request_time});
  if (turned_away_.size() > kMaxTurnedAway) turned_away_.pop_front();
}

void Server::Serve(std::list<Client>::iterator client) {
  try {
    ServeConnection(client->socket, service_, limits_, large_body_bytes_);
  } catch (const std::exception& error) {  // Such as running out of memory. It costs only this connection.
    service_.refuse({kInternalServerError, error.what()});
  }
  std::unique_lock lock(mutex_);
  threads::Thread previous = std::exchange(last_finished_, std::move(client->thread));
  clients_.erase(client);
  changed_.notify_all();
  lock.unlock();
  previous.Join();
}

}  // namespace gluepot::http
