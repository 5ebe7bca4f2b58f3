package dev.governedexecutors.sample;

/**
 * What an account could lose in a month.
 *
 * @param holdings what the account holds, in dollars
 * @param valueAtRisk the loss, in dollars, that 99 simulated months in 100 stay within
 */
record Report(long id, long account, long holdings, long valueAtRisk) {}
