create table if not exists report (
  id bigint generated always as identity primary key,
  account bigint not null,
  holdings bigint not null,
  value_at_risk bigint not null
);
create index if not exists report_account on report (account);

create table if not exists notification (
  id bigint generated always as identity primary key,
  account bigint not null,
  message varchar(200) not null
);
create index if not exists notification_account on notification (account);

create table if not exists audit_entry (
  id bigint generated always as identity primary key,
  account bigint not null,
  action varchar(40) not null,
  asked_at timestamp with time zone not null
);
create index if not exists audit_entry_account on audit_entry (account);
