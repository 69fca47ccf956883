import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.defaultsmode.DefaultsMode;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.glue.GlueClient;

/** A private gluepot-server, in memory and on free loopback ports. It ends when it is closed or this JVM ends. */
public final class Gluepot implements AutoCloseable {
  public final URI url;
  public final GlueClient glue;
  private final Process server;

  /** Starts the gluepot-server on the PATH, with any further flags. */
  public Gluepot(String... flags) throws IOException {
    var command = new ArrayList<>(
        List.of("gluepot-server", "--in-memory", "--http-port=0", "--grpc-port=0", "--stop-with-stdin"));
    command.addAll(List.of(flags));
    var builder = new ProcessBuilder(command);
    // The user's own settings would change the server's address or data.
    builder.environment().keySet().removeIf(name -> name.startsWith("GLUEPOT_"));
    server = builder.start();

    String line = server.inputReader(UTF_8).readLine();
    if (line == null || !line.startsWith("gluepot ready: ")) {
      throw new IOException("gluepot-server did not start: " + stopAndReadLog());
    }
    url = URI.create(line.split(" ")[2]);
    glue = GlueClient.builder()
        .endpointOverride(url)
        .region(Region.US_EAST_1)
        .credentialsProvider(StaticCredentialsProvider.create(AwsBasicCredentials.create("dummy", "dummy")))
        .defaultsMode(DefaultsMode.STANDARD) // The mode "auto" would ask EC2's metadata service.
        .httpClient(UrlConnectionHttpClient.create(Gluepot::connectWithoutProxy))
        .build();
  }

  /** Stops the server and prints its log, which has the cause of each refusal. */
  @Override
  public void close() throws IOException {
    glue.close();
    System.err.print(stopAndReadLog());
  }

  private static HttpURLConnection connectWithoutProxy(URI uri) {
    try {
      return (HttpURLConnection) uri.toURL().openConnection(Proxy.NO_PROXY);
    } catch (IOException error) {
      throw new UncheckedIOException(error);
    }
  }

  private String stopAndReadLog() throws IOException {
    server.getOutputStream().close();
    return new String(server.getErrorStream().readAllBytes(), UTF_8);
  }
}
