package dev.governedexecutors.benchmarks;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;

/**
 * Just enough HTTP for answers with no body. The JDK's client would use more of the machine than the services do. It hangs
 * up when its time is over, as a real client would.
 */
final class LoopbackClient implements AutoCloseable {
    private final InetSocketAddress server;
    private final Deque<Socket> idle = new ConcurrentLinkedDeque<>();

    LoopbackClient(int port) {
        this.server = new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
    }

    /** Whether the answer was a success, and came before that {@link System#nanoTime}. */
    boolean get(String path, long deadline) throws IOException {
        if (System.nanoTime() - deadline >= 0) {
            return false;
        }
        Socket reused = idle.pollFirst();
        Socket socket = reused == null ? new Socket() : reused;
        boolean succeeded;
        try {
            if (reused == null) {
                socket.connect(server, millisUntil(deadline));
            }
            socket.getOutputStream().write(("GET " + path + " HTTP/1.1\r\nHost: localhost\r\n\r\n").getBytes(US_ASCII));
            socket.setSoTimeout(millisUntil(deadline));
            byte[] head = new byte[512];
            int length = Math.max(0, socket.getInputStream().read(head));
            succeeded = new String(head, 0, length, US_ASCII).startsWith("HTTP/1.1 204");
        } catch (IOException lateOrReset) {
            succeeded = false;
        }
        if (succeeded) {
            idle.addFirst(socket);
        } else {
            socket.close();
        }
        return succeeded && System.nanoTime() - deadline <= 0;
    }

    private static int millisUntil(long deadline) {
        return (int) Math.max(1, (deadline - System.nanoTime()) / 1_000_000);
    }

    @Override
    public void close() throws IOException {
        for (Socket socket : idle) {
            socket.close();
        }
    }
}
