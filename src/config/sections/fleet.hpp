#pragma once

#include "config/setting.hpp"

namespace korun::config {

struct FleetSection {
  static inline const ListSetting url{
      {.key = "fleet.url",
       .help = "The address of the NATS server through which workers get their jobs, or the addresses of one cluster.",
       .if_unset = "there is no fleet, and all work is done on this machine",
       .in_project = InProject::needs_trust}};
  static inline const DurationSetting lease{
      {.key = "fleet.lease",
       .help = "How long a silent worker keeps a job, from 1s to 1h. A living worker renews it.",
       .by_default = "60s",
       .in_project = InProject::needs_trust}};
  static inline const CountSetting replicas{{.key = "fleet.replicas",
                                             .help = "How many copies of the jobs and their data the cluster keeps.",
                                             .most = 5,
                                             .by_default = "1",
                                             .in_project = InProject::needs_trust}};
  static inline const ListSetting tags{{.key = "fleet.tags",
                                        .help = "The tags that a worker must have to take this project's jobs.",
                                        .if_unset = "any worker may take them",
                                        .in_project = InProject::needs_trust}};
  static inline const TextSetting credentials{
      {.key = "fleet.credentials",
       .help = "The whole path of a `.creds` file, for a server in operator mode.",
       .if_unset = "korun logs in with a client certificate or the `KORUN_FLEET_` variables, if there are any",
       .in_project = InProject::needs_trust}};
  static inline const TextSetting ca{{.key = "fleet.ca",
                                      .help = "The whole path of the certificate that signed the server's.",
                                      .if_unset = "the system's certificates are used",
                                      .in_project = InProject::needs_trust}};
  static inline const TextSetting certificate{{.key = "fleet.certificate",
                                               .help = "The whole path of a client certificate. It needs `fleet.key`.",
                                               .if_unset = "no client certificate is sent",
                                               .in_project = InProject::needs_trust}};
  static inline const TextSetting key{{.key = "fleet.key",
                                       .help = "The whole path of the client certificate's private key.",
                                       .if_unset = "there can be no `fleet.certificate`",
                                       .in_project = InProject::needs_trust}};
};

struct WorkerSection {
  static inline const FlagSetting network{{.key = "worker.network",
                                           .help = "Whether a job on this worker may ask for the network.",
                                           .by_default = "false",
                                           .in_project = InProject::needs_trust}};
  static inline const PortsSetting ports{{.key = "worker.ports",
                                          .help = "The ports of this worker's 127.0.0.1 that a job may ask for.",
                                          .if_unset = "it may ask for none",
                                          .in_project = InProject::needs_trust}};
  static inline const ListSetting read{
      {.key = "worker.read",
       .help = "The paths that a job on this worker may ask to read, written exactly as the project writes them.",
       .if_unset = "it may ask for none",
       .in_project = InProject::needs_trust}};
  static inline const VariablesSetting env{{.key = "worker.env",
                                            .help = "The environment variables that a job on this worker may ask for, "
                                                    "written exactly as the project writes them.",
                                            .if_unset = "it may ask for none",
                                            .in_project = InProject::needs_trust}};
  static inline const FlagSetting installs{
      {.key = "worker.installs",
       .help = "Whether this worker may install a project's dependencies from its own package registries.",
       .by_default = "false",
       .in_project = InProject::needs_trust}};
};

}  // namespace korun::config
