# frozen_string_literal: true

# Writes the part of Jest's JSON report that korun reads. RSpec takes KorunFormatter as its --format. As a program, it
# runs the files of minitest that it is given.
require "json"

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

  def self.describe(error)
    ["#{error.class}: #{error.message.strip}", *error.backtrace&.grep(%r{\A(#{Regexp.escape(Dir.pwd)}/|[^/<])})].join("\n")
  end

  def self.write
    results = @files.map { |name, cases| { name: name, assertionResults: cases } }
    File.write(ENV.fetch("KORUN_REPORT"), JSON.generate(testResults: results + @errors))
  end
end

class KorunFormatter
  RSpec::Core::Formatters.register(self, :example_finished, :message, :close) if defined?(RSpec::Core)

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

if $PROGRAM_NAME == __FILE__
  files = ARGV.empty? ? Dir["{test,spec}/**/{test_*,*_test,*_spec}.rb"].sort : ARGV.dup
  ARGV.clear
  require "minitest/autorun"

  class KorunReporter < Minitest::AbstractReporter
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

  files.each do |file|
    require File.expand_path(file)
  rescue ScriptError, StandardError => e
    KorunReport.add_error(File.expand_path(file), KorunReport.describe(e))
  end
  Minitest.load_plugins
  Minitest.extensions << "korun"
  Minitest.define_singleton_method(:plugin_korun_init) { |_options| reporter << KorunReporter.new }
end
