// What of a connection's properties may show. A secret can stand in any of them, so only known harmless forms do.

import { badge, code } from "./widgets.js";

const HOST = String.raw`(?:[\w.-]+|\[[\da-f:]+\])(?:\\\w+)?(?::\d+)?`;
const HOSTS = `${HOST}(?:,${HOST})*`;
const BROKER = String.raw`(?:\w+://)?[\w.-]+:\d+`;
const ORACLE_LIST = String.raw`\(\s*(?:DESCRIPTION|ADDRESS_LIST|ADDRESS|CONNECT_DATA)\s*=`;
const ORACLE_VALUE = String.raw`\(\s*(?:PROTOCOL|HOST|PORT|SERVICE_NAME|SID|SERVER)\s*=\s*[\w.-]+\s*\)`;
// None of these has room for a login.
const PLACES = [
  String.raw`(?:jdbc(?::\w+)+|mongodb(?:\+srv)?)://${HOSTS}(?:/[\w.-]*)?`,
  String.raw`jdbc:oracle:\w+:(?://)?@(?://)?${HOSTS}(?:[:/][\w.-]+)?`,
  String.raw`jdbc:oracle:\w+:@(?:\s*(?:${ORACLE_LIST}|${ORACLE_VALUE}|\)))+`,
  String.raw`(?:\w+://)?${HOSTS}/?`,
  String.raw`${BROKER}(?: *, *${BROKER})+`,
];
const OPTIONS =
  "database|databaseName|instanceName|user|encrypt|trustServerCertificate|loginTimeout|ssl|sslmode|useSSL";
// These drivers take no login before the host, so an @ there does not end one.
const USER_AT_DOMAIN = String.raw`(?<=^jdbc:(?:postgresql|redshift|sqlserver):[^@]*)user=[\w.-]+@[\w.-]+`;
const OPTION = String.raw`[;?&](?:(?:${OPTIONS})=[\w.-]+|${USER_AT_DOMAIN})`;
// What follows an unknown option could be a part of its value. Before an @, all could be a part of a login.
const ADDRESS = new RegExp(String.raw`^((?:${PLACES.join("|")})(?:${OPTION})*;?)((?:(?<=;)|[?&])[^@]+)?$`, "i");

const WORD = /^[\w.-]+$/;
const USER = /^[\w.@\\-]+$/;
// It only names a secret. Outside an ARN, further signs could mean that a password was put there by mistake.
const SECRET_NAME = /^(?:(?:rds!|redshift!)?[\w./:-]+|arn:[\w-]+:secretsmanager:[\w-]+:\d{12}:secret:[\w./!+=@-]+)$/;
const SWITCH = /^(true|false)$/i;

/** The properties that hold an address. */
export const ADDRESSES = ["JDBC_CONNECTION_URL", "CONNECTION_URL", "KAFKA_BOOTSTRAP_SERVERS", "HOST"];

const HARMLESS = new Map([
  ["USERNAME", USER],
  ["USER_NAME", USER],
  ["KAFKA_SASL_PLAIN_USERNAME", USER],
  ["KAFKA_SASL_SCRAM_USERNAME", USER],
  ["PORT", /^\d+$/],
  ["DATABASE", WORD],
  ["INSTANCE_ID", WORD],
  ["JDBC_ENGINE", WORD],
  ["JDBC_ENGINE_VERSION", WORD],
  ["JDBC_DRIVER_CLASS_NAME", WORD],
  ["CONNECTOR_CLASS_NAME", WORD],
  ["CONNECTOR_TYPE", WORD],
  ["KAFKA_SASL_MECHANISM", WORD],
  ["JDBC_DRIVER_JAR_URI", /^s3:\/\/[\w./-]+$/],
  ["SECRET_ID", SECRET_NAME],
  ["JDBC_ENFORCE_SSL", SWITCH],
  ["KAFKA_SSL_ENABLED", SWITCH],
  ["SKIP_CUSTOM_JDBC_CERT_VALIDATION", SWITCH],
  ["KAFKA_SKIP_CUSTOM_CERT_VALIDATION", SWITCH],
]);

/** A property's value, or as much of it as is harmless. @param {string} name @param {string} value */
export function harmlessPart(name, value) {
  if (HARMLESS.get(name)?.test(value)) return code(value);
  const [, start, rest] = (ADDRESSES.includes(name) && ADDRESS.exec(value)) || [];
  return start ? [code(start), rest && [" ", badge("plain", "The rest is hidden")]] : badge("plain", "Hidden");
}
