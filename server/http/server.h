#pragma once

#include <atomic>
#include <condition_variable>
#include <list>
#include <mutex>
#include <utility>

#include "server/http/connection.h"
#include "server/http/limits.h"
#include "server/http/socket.h"
#include "server/threads/thread.h"

namespace gluepot::http {

// Serves each connection on a thread of its own, so no call is handed between threads and none waits for another.
class Server {
 public:
  // Starts at once.
  Server(Socket listener, Service service, const Limits& limits = {});

  // Gives running calls a moment to reply, drops every connection, and returns once no handler runs.
  ~Server();

 private:
  struct Client {
    Socket socket;
    threads::Thread thread;
  };

  struct TurnedAway {
    Socket socket;
    Clock::time_point deadline;
  };

  void AcceptClients();
  bool DrainUntilNextClient();
  void Admit(Socket socket);
  void TurnAway(Socket socket, absl::string_view reason);
  void Serve(std::list<Client>::iterator client);

  const Socket listener_;
  const std::pair<Socket, Socket> stop_line_ = Socket::Pair();  // Closing the first end wakes the accepting thread.
  const Service service_;
  const Limits limits_;
  std::atomic<size_t> large_body_bytes_ = 0;
  std::list<TurnedAway> turned_away_;  // Oldest first. Only the accepting thread uses it.

  std::mutex mutex_;  // Guards the next three.
  std::condition_variable changed_;
  std::list<Client> clients_;
  threads::Thread last_finished_;  // A thread cannot join itself, so each joins the one that finished before it.

  threads::Thread acceptor_;
};

}  // namespace gluepot::http
