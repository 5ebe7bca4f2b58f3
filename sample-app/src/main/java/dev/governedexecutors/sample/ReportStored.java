package dev.governedexecutors.sample;

/** Published in the transaction that stores a report. */
record ReportStored(Report report) {}
