"""A small Rails application, through the Python API."""

import pytest

ROUTES = """Rails.application.routes.draw do
  root "home#index"
  concern :votable do
    post :vote, on: :member
  end
  resources :stories, only: %i[index update], concerns: :votable do
    collection { get :recent }
    post "hide"
    resources :replies, only: [:create, :show], shallow: true
  end
  namespace :admin do
    resource :profile, only: :show
    get "stats(/:period)" => "reports#stats"
  end
  scope "v1", module: :api do
    match "ping", to: "health#ping", via: [:get, :post]
  end
  get "photos/search"
  %w[raw blame].each { |view| get "files/#{view}", to: "files##{view}" }
  get "/old", to: redirect("/stories")
end
"""
FILES = {
    "config/routes.rb": ROUTES,
    "app/controllers/admin/profiles_controller.rb": """class Admin::ProfilesController
  include Guard
  def initialize = @seen = 0
  def show = @user = 1
  def allowed? = true
end
Admin::ProfilesController.new
""",
    "app/controllers/guard.rb": "module Guard\n  def allowed? = false\n  def check = allowed?\nend\n",
}


@pytest.fixture(scope="module")
def engine(shared_machine):
    return shared_machine.engine(shared_machine.project(FILES))


def test_routes_have_whole_paths_and_handlers(engine):
    assert {f"{one.method} {one.route} {one.handler}" for one in engine.routes().routes} == {
        "GET / home#index",
        "GET /stories stories#index",
        "PATCH /stories/{id} stories#update",
        "PUT /stories/{id} stories#update",
        "POST /stories/{id}/vote stories#vote",
        "GET /stories/recent stories#recent",
        "POST /stories/{story_id}/hide stories#hide",
        "POST /stories/{story_id}/replies replies#create",
        "GET /replies/{id} replies#show",
        "GET /admin/profile Admin.ProfilesController.show",
        "GET /admin/stats admin/reports#stats",
        "GET /admin/stats/{period} admin/reports#stats",
        "GET /v1/ping api/health#ping",
        "POST /v1/ping api/health#ping",
        "GET /photos/search photos#search",
        "GET /files/raw files#raw",
        "GET /files/blame files#blame",
        'GET /old redirect("/stories")',
    }


@pytest.mark.parametrize(
    ("symbol", "line"), [("initialize", 7), ("ProfilesController.allowed?", 3), ("@user", 4), ("@seen", 3)]
)
def test_constructors_overrides_of_mixins_and_instance_variables_have_uses(engine, symbol, line):
    assert [row.line_number for row in engine.usages(symbol).usages] == [line]
