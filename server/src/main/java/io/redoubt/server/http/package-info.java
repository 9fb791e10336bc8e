/** The HTTP port: probes, Prometheus metrics and the status page. */
@NullMarked
package io.redoubt.server.http;

import org.jspecify.annotations.NullMarked;
