# frozen_string_literal: true

# Writes the part of Jest's JSON report that korun reads. RSpec takes KorunFormatter as its --format. As a program, it
# takes "minitest" or "test-unit", and the files to run.
require "json"
require "timeout"

# Stops a test that takes a quarter of the gate's time. Once one has, the others get less, so that the run ends.
module KorunWatchdog
  LIMIT = ENV.fetch("KORUN_GATE_SECONDS").to_f / 4
  # Taken now, as a test may replace it with a mock.
  TIMEOUT = Timeout.method(:timeout)

  class << self
    attr_accessor :one_hung

    def watch(&test)
      TIMEOUT.call([one_hung ? LIMIT / 5 : LIMIT, 1].max, EndlessTestError, &test)
    end
  end

  # Not a StandardError, which the code under test might rescue.
  class EndlessTestError < Exception
    def initialize(*)
      KorunWatchdog.one_hung = true
      super("the test does not end. If it is only slow, raise the gate's timeout")
    end
  end
end

module KorunReport
  @files = Hash.new { |all, file| all[file] = [] }
  @errors = []

  def self.add(file, name, status, line, message = nil)
    @files[File.expand_path(file)] << { fullName: name, status: status, location: { line: line },
                                        failureMessages: [message&.scrub].compact }
  end

  # For what fails outside any test. With no file, it stands for the whole run.
  def self.add_error(file, message)
    @errors << { name: file, status: "failed", message: message.scrub }
  end

  def self.own_frames(backtrace)
    backtrace&.grep(%r{\A(#{Regexp.escape(Dir.pwd)}/|[^/<])})
  end

  def self.describe(error)
    ["#{error.class}: #{error.message.strip}", *own_frames(error.backtrace)].join("\n")
  end

  def self.write
    results = @files.map { |name, cases| { name: name, assertionResults: cases } }
    File.write(ENV.fetch("KORUN_REPORT"), JSON.generate(testResults: results + @errors))
  end
end

class KorunFormatter
  if defined?(RSpec::Core)
    RSpec::Core::Formatters.register(self, :example_finished, :message, :close)
    RSpec.configure { |config| config.around { |example| KorunWatchdog.watch { example.run } } }
  end

  def initialize(_output); end

  def example_finished(notification)
    example = notification.example
    about = example.metadata
    # One with no description is named after its last matcher, which depends on how far it gets.
    name = about[:description_args].empty? ? "#{example.example_group.metadata[:full_description]} ##{about[:scoped_id][/\d+\z/]}" : example.full_description
    KorunReport.add(about[:rerun_file_path], name, example.execution_result.status.to_s, about[:line_number],
                    example.exception && KorunReport.describe(example.exception))
  end

  def message(notification)
    text = notification.message.gsub(/\e\[[\d;]*m/, "")
    KorunReport.add_error("", text) if text.match?(/\A\s*(An error occurred|While loading)/)
  end

  def close(_notification)
    KorunReport.write
  end
end

module KorunRunner
  def self.load_tests(files)
    files.each do |file|
      require File.expand_path(file)
    rescue ScriptError, StandardError => e
      KorunReport.add_error(File.expand_path(file), KorunReport.describe(e))
    end
  end

  def self.run_minitest(files)
    require "minitest/autorun"
    Minitest::Test.prepend(MinitestCase)
    load_tests(files)
    Minitest.load_plugins
    Minitest.extensions << "korun"
    recorder = Minitest::AbstractReporter.new.extend(MinitestReporter)
    Minitest.define_singleton_method(:plugin_korun_init) { |_options| reporter << recorder }
  end

  def self.run_test_unit(files)
    require "test/unit"
    Test::Unit::TestCase.prepend(TestUnitCase)
    load_tests(files)
    passed = Test::Unit::AutoRunner.run
    KorunReport.write
    exit passed
  end

  module MinitestCase
    def capture_exceptions
      super { KorunWatchdog.watch { yield } }
    end
  end

  module MinitestReporter
    def record(result)
      status = result.skipped? ? "skipped" : result.passed? ? "passed" : "failed"
      failure = result.failure.is_a?(Minitest::UnexpectedError) ? result.failure.error : result.failure
      file, line = result.source_location
      # A spec's methods are numbered in their order.
      name = "#{result.klass}##{result.name.sub(/\Atest_\d{4}_/, '')}"
      KorunReport.add(file, name, status, line, failure && KorunReport.describe(failure))
    end

    def report
      KorunReport.write
    end
  end

  module TestUnitCase
    def run(result, *, **)
      earlier = result.faults.size
      super
      faults = result.faults.drop(earlier).grep_v(Test::Unit::Notification)
      failure = faults.find { |each| each.is_a?(Test::Unit::Failure) || each.is_a?(Test::Unit::Error) }
      status = failure ? "failed" : faults.empty? ? "passed" : "skipped"
      file, line = self.class.instance_method(method_name).source_location
      KorunReport.add(file, "#{self.class}##{local_name}", status, line,
                      failure && [failure.message, *KorunReport.own_frames(failure.location)].join("\n"))
    end

    private

    def run_test
      KorunWatchdog.watch { super }
    end
  end
end

if $PROGRAM_NAME == __FILE__
  framework, *files = ARGV.slice!(0..)
  files = Dir["{test,spec}/**/{test_*,*_test,*_spec}.rb"].sort if files.empty?
  framework == "test-unit" ? KorunRunner.run_test_unit(files) : KorunRunner.run_minitest(files)
end
