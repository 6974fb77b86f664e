<project>
  <modelVersion>4.0.0</modelVersion>
  <parent><groupId>test.example</groupId><artifactId>top</artifactId><version>1</version></parent>
  <artifactId>app</artifactId>
  <dependencies>
    <dependency><groupId>test.example</groupId><artifactId>calc</artifactId><version>1</version></dependency>
  </dependencies>
</project>
