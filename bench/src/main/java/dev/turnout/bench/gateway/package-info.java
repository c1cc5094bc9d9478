/** The gateway as a process: its speed beside its peers, and its conduct under faults. */
package dev.turnout.bench.gateway;
