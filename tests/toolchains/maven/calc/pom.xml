<project>
  <modelVersion>4.0.0</modelVersion>
  <parent><groupId>test.example</groupId><artifactId>top</artifactId><version>1</version></parent>
  <artifactId>calc</artifactId>
</project>
