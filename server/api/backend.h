#pragma once

#include <memory>
#include <tuple>

#include "server/aids/faults/fault_board.h"
#include "server/aids/log/request_log.h"
#include "server/aids/log/warning_keeper.h"
#include "server/aids/policies/access_policy.h"
#include "server/aids/policies/resource_policies.h"
#include "server/athena/engine/engine.h"
#include "server/athena/executions.h"
#include "server/athena/query_runner.h"
#include "server/catalog/catalog.h"
#include "server/catalog/jobs.h"
#include "server/fixtures/leases.h"
#include "server/fixtures/seed.h"
#include "server/glue/table_orders.h"
#include "server/lake/lake.h"
#include "server/partitions/index_worker.h"
#include "server/partitions/write_queues.h"

namespace gluepot::api {

struct Backend;

athena::Sessions SessionsOn(Backend& backend);

// All that calls work on. The parts with threads come last, so that they stop first.
struct Backend {
  // `files` is null if the server was told of no data files.
  explicit Backend(std::unique_ptr<catalog::Catalog> opened, std::unique_ptr<const files::ObjectStore> files = nullptr)
      : catalog(std::move(opened)), lake(std::move(files)), indexes(*catalog, faults) {}

  template <class Part>
  Part& Get() {
    return std::get<Part&>(std::tie(*this, lake, warehouse, faults, log, warnings, policies, executions, sessions,
                                    engine, leases, writes, indexes, crawls, scripted, queries, table_orders));
  }

  std::unique_ptr<catalog::Catalog> catalog;
  lake::Lake lake;
  table_formats::Warehouse& warehouse = lake;
  aids::FaultBoard faults;
  aids::RequestLog log;
  aids::AccessPolicies policies;
  aids::ResourcePolicies resource_policies{*catalog};
  athena::Executions executions;
  athena::ScriptedResults scripted;
  athena::Sessions sessions = SessionsOn(*this);
  athena::Engine engine{*catalog, warehouse, sessions};
  glue::TableOrders table_orders;
  fixtures::Seed seed;
  aids::WarningKeeper warnings{*catalog, log};
  fixtures::Leases leases;
  partitions::WriteQueues writes;
  partitions::IndexWorker indexes;
  catalog::Jobs crawls;
  athena::QueryRunner queries{executions, engine, scripted, sessions, lake};
};

}  // namespace gluepot::api
