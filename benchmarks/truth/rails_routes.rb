# Prints the routes that Rails makes of an application's config/routes.rb, as `METHOD /path controller#action`.
#
#     ruby benchmarks/truth/rails_routes.rb APPLICATION
#
# It needs only the actionpack gem. The application is not loaded: a stand-in takes the place of each of its
# constants, so the routes of engines and plugins are missing. Routes without a controller are left out.

require "action_controller"
require "pathname"

class StandIn < Module
  def const_missing(_name) = self
  def method_missing(_name, *) = self
  def respond_to_missing?(name, _private) = %i[call matches?].include?(name)
  def to_ary = nil
  def to_hash = {}
  def to_str = "stand_in"
  def name = "StandIn"
end

def Object.const_missing(_name) = StandIn.new

# Gems add words of their own, such as `devise_for`.
ActionDispatch::Routing::Mapper.define_method(:method_missing) { |*| nil }

config = File.join(ARGV.fetch(0), "config")
ROUTES = ActionDispatch::Routing::RouteSet.new
ROUTES.draw_paths << Pathname(File.join(config, "routes"))
Rails = StandIn.new
def Rails.routes = ROUTES
def Rails.respond_to?(*) = false
load File.join(config, "routes.rb")

ROUTES.routes.each do |route|
  controller, action = route.defaults.values_at(:controller, :action)
  next unless controller && action

  (route.verb.empty? ? ["ANY"] : route.verb.split("|")).each do |verb|
    puts "#{verb} #{route.path.spec.to_s} #{controller}##{action}"
  end
end
