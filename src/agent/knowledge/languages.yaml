# The first language with one of its markers in the project's root is the project's. `advice` joins the system prompt.
# A technology is used if a manifest names one of its packages.
go:
  markers: [go.mod, go.work]
  advice: >-
    This is a Go project. Check with `go vet ./...` and `go test ./...`, keep the code as gofmt leaves it, and return
    errors with context instead of panicking.
  checks: ["go build ./...", "go vet ./...", "go test ./..."]
  technologies:
    grpc: [google.golang.org/grpc, connectrpc.com/connect]
    http: [go-chi/chi, labstack/echo, gin-gonic/gin, gofiber/fiber, gorilla/mux, valyala/fasthttp]
    postgres: [jackc/pgx, lib/pq, jmoiron/sqlx, go-pg/pg, gorm.io/driver/postgres]
    clickhouse: [clickhouse-go, ch-go]
    mongodb: [mongo-driver]
    redis: [go-redis, redigo, rueidis]
    kafka: [kafka-go, sarama, franz-go, confluent-kafka-go]
python:
  markers: [pyproject.toml, requirements.txt, setup.py, Pipfile, setup.cfg]
  advice: >-
    This is a Python project. Unless it says otherwise, run its tests with `python3 -m pytest`. Keep to the imports,
    naming and type hints of the code around yours.
  checks: ["python3 -m pytest"]
  technologies:
    grpc: [grpcio, grpcio-tools, grpclib]
    http: [fastapi, flask, django, starlette, aiohttp, sanic, tornado, litestar]
    postgres: [psycopg, psycopg2, psycopg2-binary, psycopg-binary, asyncpg, pg8000]
    clickhouse: [clickhouse-connect, clickhouse-driver]
    mongodb: [pymongo, motor, mongoengine, beanie]
    redis: [redis, aioredis, django-redis]
    kafka: [kafka-python, confluent-kafka, aiokafka]
js:
  markers: [package.json]
  advice: >-
    This is a JavaScript or TypeScript project. Check with the scripts of package.json, such as `npm test`. Keep to its
    module style, and do not silence the type checker with `any`.
  checks: ["npm test"]
  technologies:
    grpc: ["@grpc/grpc-js", grpc, nice-grpc, "@connectrpc/connect"]
    http: [express, fastify, koa, hono, "@hapi/hapi", "@nestjs/core", next]
    postgres: [pg, postgres, pg-promise]
    clickhouse: ["@clickhouse/client"]
    mongodb: [mongodb, mongoose]
    redis: [redis, ioredis]
    kafka: [kafkajs, node-rdkafka]
