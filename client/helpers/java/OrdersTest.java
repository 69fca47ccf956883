import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.glue.GlueClient;
import software.amazon.awssdk.services.glue.model.AlreadyExistsException;
import software.amazon.awssdk.services.glue.model.Column;
import software.amazon.awssdk.services.glue.model.Partition;

class OrdersTest {
  @Test
  void addsEachDayOnceAndFindsItByFilter() throws IOException {
    try (var gluepot = new Gluepot()) {
      GlueClient glue = gluepot.glue;
      glue.createDatabase(request -> request.databaseInput(database -> database.name("shop")));
      Column dt = Column.builder().name("dt").type("date").build();
      glue.createTable(
          request -> request.databaseName("shop").tableInput(table -> table.name("orders").partitionKeys(dt)));
      addDay(glue, "2026-07-01");
      addDay(glue, "2026-07-02");

      List<List<String>> found = glue
          .getPartitionsPaginator(
              request -> request.databaseName("shop").tableName("orders").expression("dt > '2026-07-01'"))
          .stream()
          .flatMap(page -> page.partitions().stream())
          .map(Partition::values)
          .toList();
      assertEquals(List.of(List.of("2026-07-02")), found);

      assertThrows(AlreadyExistsException.class, () -> addDay(glue, "2026-07-02"));
    }
  }

  private static void addDay(GlueClient glue, String day) {
    glue.createPartition(
        request -> request.databaseName("shop").tableName("orders").partitionInput(input -> input.values(day)));
  }
}
