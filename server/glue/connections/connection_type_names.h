// The connection types of Glue's API model. A registered type is in no enum, so the validator cannot hold these.
#pragma once

#include "absl/status/status.h"
#include "absl/strings/string_view.h"

namespace gluepot::glue {

inline constexpr absl::string_view kClassicConnectionTypes[] = {"CUSTOM",
                                                                "JDBC",
                                                                "KAFKA",
                                                                "MARKETPLACE",
                                                                "MONGODB",
                                                                "NETWORK",
                                                                "SFTP",
                                                                "VIEW_VALIDATION_ATHENA",
                                                                "VIEW_VALIDATION_REDSHIFT"};

// The built-in types of unified connections.
// clang-format off
inline constexpr absl::string_view kConnectorTypes[] = {
    "ADOBEANALYTICS", "ASANA", "AZURECOSMOS", "AZURESQL", "BIGQUERY", "BLACKBAUD", "BLACKBAUDRAISEREDGENXT",
    "CIRCLECI", "CLOUDERAHIVE", "CLOUDERAIMPALA", "CLOUDWATCH", "CLOUDWATCHMETRICS", "CMDB", "DATADOG",
    "DATALAKEGEN2", "DB2", "DB2AS400", "DOCUMENTDB", "DOCUSIGNMONITOR", "DOMO", "DYNAMODB", "DYNATRACE",
    "FACEBOOKADS", "FACEBOOKPAGEINSIGHTS", "FRESHDESK", "FRESHSALES", "GITLAB", "GOOGLEADS", "GOOGLEANALYTICS4",
    "GOOGLECLOUDSTORAGE", "GOOGLESEARCHCONSOLE", "GOOGLESHEETS", "HBASE", "HUBSPOT", "INSTAGRAMADS", "INTERCOM",
    "JIRACLOUD", "KUSTOMER", "LINKEDIN", "MAILCHIMP", "MARKETO", "MICROSOFTDYNAMIC365FINANCEANDOPS",
    "MICROSOFTDYNAMICS365CRM", "MICROSOFTTEAMS", "MIXPANEL", "MONDAY", "MYSQL", "NETSUITEERP", "OKTA", "OPENSEARCH",
    "ORACLE", "PAYPAL", "PENDO", "PIPEDIVE", "PIPEDRIVE", "POSTGRESQL", "PRODUCTBOARD", "QUICKBOOKS", "SALESFORCE",
    "SALESFORCECOMMERCECLOUD", "SALESFORCEMARKETINGCLOUD", "SALESFORCEPARDOT", "SAPCONCUR", "SAPHANA", "SAPODATA",
    "SENDGRID", "SERVICENOW", "SLACK", "SMARTSHEET", "SNAPCHATADS", "SQLSERVER", "STRIPE", "SYNAPSE", "TERADATA",
    "TERADATANOS", "TIMESTREAM", "TPCDS", "TWILIO", "VERTICA", "WOOCOMMERCE", "ZENDESK", "ZOHOCRM", "ZOOM"};
// clang-format on

inline constexpr absl::string_view kRegisteredTypePrefix = "REST-";

// Refuses what is neither one of Glue's types nor a name that could be registered.
absl::Status CheckConnectionTypeName(absl::string_view type);

}  // namespace gluepot::glue
